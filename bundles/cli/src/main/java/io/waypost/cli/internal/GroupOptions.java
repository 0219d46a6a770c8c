package io.waypost.cli.internal;

import io.waypost.client.Hub;
import io.waypost.client.Taking;
import io.waypost.filter.Filter;
import io.waypost.queued.QueueNames;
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
