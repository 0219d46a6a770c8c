package io.waypost.cli.internal;

import io.waypost.ErrorCode;
import io.waypost.cli.Consent;
import io.waypost.cli.Progress;
import io.waypost.cli.Report;
import io.waypost.cli.Terminal;
import io.waypost.cli.Verb;
import io.waypost.client.Hub;
import io.waypost.message.Message;
import io.waypost.queued.QueueNames;
import io.waypost.text.Printable;
import java.io.IOException;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** The verbs that delete messages, each of which asks first. */
public final class QueueRemovals {

    private QueueRemovals() {}

    private static String content(Message described) {
        return QueueVerb.messages(described.integer("depth") + described.integer("delayed"));
    }

    @Command(
            name = "queue-purge",
            description = "Deletes every message of a queue. Its settings, groups and bindings stay.")
    public static final class Purge extends QueueVerb {

        @Mixin
        private Consent consent = new Consent();

        @Override
        void run(Terminal terminal, Hub hub) throws IOException {
            consent.require(
                    terminal,
                    "Delete the %s of the queue %s?".formatted(content(describe(hub)), Printable.quote(queue)));
            say(
                    terminal,
                    "Purged the queue %s of %s.",
                    messages(ask(hub, QueueNames.PURGE, Map.of()).integer("count")));
        }
    }

    @Command(
            name = "queue-delete",
            description = "Deletes a queue with its messages, groups and bindings. Its dead letters stay.")
    public static final class Delete extends QueueVerb {

        @Mixin
        private Consent consent = new Consent();

        @Override
        void run(Terminal terminal, Hub hub) throws IOException {
            consent.require(
                    terminal,
                    "Delete the queue %s with its %s?".formatted(Printable.quote(queue), content(describe(hub))));
            say(
                    terminal,
                    "Deleted the queue %s with %s.",
                    messages(ask(hub, QueueNames.DELETE, Map.of()).integer("count")));
        }
    }

    @Command(
            name = "mailbox-delete",
            description = "Deletes a mailbox unread, such as that of a user who has been removed.")
    public static final class DeleteMailbox implements Verb {

        @Parameters(paramLabel = "MAILBOX", description = "As mailbox-list shows it.")
        private String mailbox = "";

        @Mixin
        private Consent consent = new Consent();

        @Override
        public void run(Terminal terminal) throws IOException {
            consent.require(
                    terminal, "Delete the mailbox %s with all its entries?".formatted(Printable.quote(mailbox)));
            long count = terminal.ask(QueueNames.MAILBOX_DELETE, Message.of("mailbox", mailbox))
                    .integer("count");
            Report.println(
                    terminal,
                    "Deleted the mailbox %s with %s.".formatted(Printable.quote(mailbox), QueueVerb.messages(count)));
        }
    }

    @Command(
            name = "queue-group-delete",
            description =
                    "Deletes a group, with the messages that only it had yet to settle. The last group leaves them.")
    public static final class DeleteGroup extends QueueVerb {

        @Parameters(index = "1", paramLabel = "GROUP", description = "The group's name.")
        private String group = "";

        @Mixin
        private Consent consent = new Consent();

        @Override
        void run(Terminal terminal, Hub hub) throws IOException {
            Message named = describe(hub).groups("groups").stream()
                    .filter(each -> each.string("name").equals(group))
                    .findFirst()
                    .orElseThrow(() -> ErrorCode.NOT_FOUND.because(
                            "The queue %s has no group %s.".formatted(Printable.quote(queue), Printable.quote(group))));
            consent.require(
                    terminal,
                    "Delete the group %s, which has %s to settle?"
                            .formatted(Printable.quote(group), messages(named.integer("depth"))));
            Progress progress = new Progress(terminal, "%d messages are left...");
            long left;
            do {
                left = ask(hub, QueueNames.GROUP_DELETE, Map.of("group", group)).integer("left");
                progress.show(left);
            } while (left > 0);
            say(terminal, "The queue %s no longer has the group %s.", Printable.quote(group));
        }
    }
}
