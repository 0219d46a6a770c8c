package io.waypost.queue.internal;

import static java.util.Objects.requireNonNull;

import io.waypost.ErrorCode;
import io.waypost.broker.Wants;
import io.waypost.dispatcher.access.Operation;
import io.waypost.dispatcher.access.Permissions;
import io.waypost.topic.TopicName;
import java.util.LinkedHashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Finds the queues that want one sender's publication. It is reused from message to message, by one thread at a time. */
final class BindingSearch {

    private final Wants.Search<Bindings.Bound> search = new Wants.Search<>(this::accept, untested -> {
        throw Selectors.absence(ErrorCode.UNAVAILABLE);
    });

    private @Nullable TopicName topic;
    private Set<Long> found = Set.of();

    /** Returns the ids of the queues, or null if it is hurried and that is too much work. */
    @Nullable
    Set<Long> find(Wants<Bindings.Bound> wants, TopicName name, byte[] bytes, int from, int to, boolean hurried) {
        topic = name;
        found = Set.of();
        return search.run(wants, name, bytes, from, to, hurried) ? found : null;
    }

    private void accept(Bindings.Bound bound) {
        Permissions permissions = bound.permissions;
        if (permissions == null) {
            throw ErrorCode.UNAVAILABLE.because(
                    "A queue is bound to this topic, and the hub cannot tell just now what its creator may read.");
        }
        if (permissions.allows(Operation.SUBSCRIBE, requireNonNull(topic))) {
            if (found.isEmpty()) {
                found = new LinkedHashSet<>(2);
            }
            found.add(bound.binding.queue());
        }
    }
}
