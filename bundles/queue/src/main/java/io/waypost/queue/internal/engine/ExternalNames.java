package io.waypost.queue.internal.engine;

import io.waypost.queue.Name;
import io.waypost.queued.QueueNames;
import io.waypost.topic.TopicPattern;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** The names that a provider is to keep. Dead letters go with their queue. Any thread may call it. */
public final class ExternalNames {

    public static final ExternalNames NONE = new ExternalNames(List.of(), List.of());

    private static final int MOST_REMEMBERED = 4096;

    private final List<TopicPattern> queues;
    private final List<TopicPattern> mailboxes;

    /** Each put asks. */
    private final Map<Name, Boolean> answers = new ConcurrentHashMap<>();

    public ExternalNames(List<String> queues, List<String> mailboxes) {
        this.queues = queues.stream().map(TopicPattern::new).toList();
        this.mailboxes = mailboxes.stream().map(TopicPattern::new).toList();
    }

    public boolean isEmpty() {
        return queues.isEmpty() && mailboxes.isEmpty();
    }

    public boolean contains(Name name) {
        if (isEmpty()) {
            return false;
        }
        if (answers.size() > MOST_REMEMBERED) {
            answers.clear();
        }
        return answers.computeIfAbsent(name, this::match);
    }

    /** Whether it is a provider's, given the queues that the hub's own store has. Those stay there, with their dead letters. */
    public boolean claims(Name name, Set<Name> embedded) {
        return contains(name) && !embedded.contains(name) && !embedded.contains(name.source());
    }

    private boolean match(Name name) {
        TopicPattern own = new TopicPattern(name.source().text());
        return !QueueNames.isGateways(name.text())
                && (name.isMailbox() ? mailboxes : queues).stream().anyMatch(pattern -> pattern.covers(own));
    }
}
