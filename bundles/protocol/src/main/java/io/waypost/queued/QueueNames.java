package io.waypost.queued;

import io.waypost.ErrorCode;
import io.waypost.peer.Located;
import io.waypost.text.Printable;
import java.util.Set;

/** The names of queues, mailboxes and groups, and of the actions and notices that concern them. */
public final class QueueNames {

    public static final String DEFAULT_GROUP = "default";

    public static final String CREATE = "queue-create";
    public static final String BIND = "queue-bind";
    public static final String UNBIND = "queue-unbind";
    public static final String DESCRIBE = "queue-describe";
    public static final String BROWSE = "queue-browse";
    public static final String GROUP_DELETE = "queue-group-delete";
    public static final String MAILBOX_READ = "mailbox-read";

    public static final String FORWARD = "queue-forward";
    public static final String LIST = "queue-list";
    public static final String PAUSE = "queue-pause";
    public static final String RESUME = "queue-resume";
    public static final String PURGE = "queue-purge";
    public static final String DELETE = "queue-delete";
    public static final String REPLAY = "queue-replay";
    public static final String MAILBOX_LIST = "mailbox-list";
    public static final String MAILBOX_DELETE = "mailbox-delete";

    /** Not an action: the name in the {@code call} rule that lets a user put entries with their old senders. */
    public static final String IMPORT = "queue-import";

    /** The actions whose handler decides who may call them. */
    public static final Set<String> OPEN_ACTIONS =
            Set.of(CREATE, BIND, UNBIND, DESCRIBE, BROWSE, GROUP_DELETE, MAILBOX_READ, PAUSE, RESUME);

    /** Notice: the hub has taken back some of a consumer's messages. */
    public static final String LEASES_ENDED = "leases-ended";

    /** Notice: a consumer's group or queue has been deleted. */
    public static final String CONSUMER_ENDED = "consumer-ended";

    private static final String DEAD = "/dead";
    private static final int LONGEST = 255;

    private QueueNames() {}

    /** It may be {@link Located}, as may a mailbox's. */
    public static String checkQueue(String name) {
        check(withoutHub(name), "queue", holdsDeadLetters(name) ? LONGEST + DEAD.length() : LONGEST);
        return name;
    }

    public static String checkMailbox(String name) {
        check(withoutHub(name), "mailbox", LONGEST);
        return name;
    }

    private static String withoutHub(String name) {
        return Located.parse(name).map(Located::name).orElse(name);
    }

    public static String checkGroup(String name) {
        return check(name, "group", LONGEST);
    }

    private static String check(String name, String kind, int longest) {
        if (name.length() > longest) {
            throw ErrorCode.LIMIT.because("The name of a %s may have %d characters.".formatted(kind, LONGEST));
        }
        if (name.isEmpty()
                || name.startsWith("$")
                || name.startsWith("@")
                || name.contains("+")
                || name.contains("#")
                || !name.equals(Printable.escape(name).strip())) {
            throw ErrorCode.INVALID.because(
                    "%s cannot name a %s. A name is not empty, has no +, # or invisible character, and starts with no $, @ or space."
                            .formatted(Printable.quote(name), kind));
        }
        return name;
    }

    /** Whether a gateway keeps that queue for its clients. Nobody else can use one. */
    public static boolean isGateways(String queue) {
        return queue.startsWith("$");
    }

    /** Where the messages that a queue gives up go. */
    public static String deadLettersOf(String queue) {
        return queue + DEAD;
    }

    public static boolean holdsDeadLetters(String queue) {
        return queue.endsWith(DEAD);
    }

    /** The queue whose dead letters that one holds, or else that one itself. */
    public static String sourceOf(String queue) {
        return holdsDeadLetters(queue) ? queue.substring(0, queue.length() - DEAD.length()) : queue;
    }

    public static String ownerOf(String mailbox) {
        return mailbox.split("/", 2)[0];
    }
}
