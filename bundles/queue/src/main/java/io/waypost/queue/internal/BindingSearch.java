package io.waypost.queue.internal;

import static java.util.Objects.requireNonNull;

import io.waypost.ErrorCode;
import io.waypost.broker.FilterEngine;
import io.waypost.bytes.ByteReader;
import io.waypost.dispatcher.access.Operation;
import io.waypost.dispatcher.access.Permissions;
import io.waypost.filter.Content;
import io.waypost.topic.TopicName;
import io.waypost.topic.TopicTree;
import java.util.LinkedHashSet;
import java.util.Set;
import java.util.function.ObjIntConsumer;
import java.util.function.ToIntFunction;
import org.jspecify.annotations.Nullable;

/** Finds the queues that want one sender's publication. It is reused from message to message, by one thread at a time. */
final class BindingSearch implements ToIntFunction<BoundPattern>, ObjIntConsumer<BoundPattern.Bound> {

    /** A longer message is not matched on an I/O thread. */
    private static final int LARGE_BYTES = 256 * 1024;

    private static final int GAVE_UP = 1;

    private final Content content = new Content();
    private @Nullable FilterEngine engine;
    private FilterEngine.@Nullable Search search;
    private @Nullable TopicName topic;
    private Set<Long> found = Set.of();
    private boolean hurried;

    /** Returns the ids of the queues, or null if it is hurried and that is too much work. */
    @Nullable
    Set<Long> find(TopicTree<BoundPattern> patterns, TopicName name, ByteReader message, boolean inHurry) {
        topic = name;
        hurried = inHurry;
        found = Set.of();
        content.pointAt(message.array(), message.position(), message.limit());
        try {
            return patterns.match(name, this) == GAVE_UP ? null : found;
        } finally {
            content.release();
        }
    }

    @Override
    public int applyAsInt(BoundPattern pattern) {
        for (BoundPattern.Bound bound : pattern.unfiltered) {
            accept(bound, 0);
        }
        if (!pattern.hasFilters) {
            return 0;
        }
        BoundPattern.Filtered filtered = pattern.filtered;
        if (filtered == null) {
            throw Selectors.absence(ErrorCode.UNAVAILABLE);
        }
        if (search == null || !filtered.engine().equals(engine)) {
            engine = filtered.engine();
            search = engine.newSearch();
        }
        boolean tooLarge = hurried && content.size() > LARGE_BYTES;
        return !tooLarge && search.run(filtered.index(), content, this, hurried) ? 0 : GAVE_UP;
    }

    @Override
    public void accept(BoundPattern.Bound bound, int unused) {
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
