package io.waypost.cli.internal;

import io.waypost.ErrorCode;
import io.waypost.WaypostException;
import io.waypost.cli.Terminal;
import io.waypost.client.Hub;
import io.waypost.client.Taking;
import io.waypost.filter.Filter;
import io.waypost.message.Message;
import io.waypost.queued.QueueNames;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Which of a queue's messages a verb takes. A verb mixes it in. */
final class GroupOptions {

    @Option(names = "--group", paramLabel = "GROUP", description = "The consumer group. Each group gets every message.")
    private @Nullable String group;

    @Option(names = "--where", paramLabel = "FILTER", description = "Only the messages that match it.")
    private @Nullable String where;

    /** Says what consuming will make, since that is how a slip of the finger shows. */
    String newsOf(Hub hub, String queue) {
        String name = Objects.requireNonNullElse(group, QueueNames.DEFAULT_GROUP);
        try {
            List<Message> groups = Terminal.await(
                            hub.action(QueueNames.DESCRIBE).request(Message.of("queue", queue)))
                    .groups("groups");
            return groups.isEmpty()
                            || groups.stream()
                                    .anyMatch(each -> each.string("name").equals(name))
                    ? ""
                    : " in the new group %s, which keeps every message until it is deleted".formatted(name);
        } catch (WaypostException e) {
            if (e.code() != ErrorCode.NOT_FOUND) {
                throw e;
            }
            return ", a new queue";
        }
    }

    /** Checks the options before anything connects. */
    Function<Hub, Taking> of(String queue) {
        QueueNames.checkQueue(queue);
        Optional<String> named = Optional.ofNullable(group).map(QueueNames::checkGroup);
        Filter filter = Sub.filterOf(where);
        return hub -> named.map(hub.queue(queue)::group)
                .orElseGet(() -> hub.queue(queue))
                .where(filter);
    }
}
