package io.waypost.siena.internal.index;

import io.waypost.broker.FilterEngine;
import io.waypost.filter.Content;
import io.waypost.filter.Field;
import io.waypost.message.Value;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.function.IntConsumer;
import java.util.function.ObjIntConsumer;
import org.jspecify.annotations.Nullable;

/** One message on its way through an index: what it reads as, and where it has been. */
public final class Probe implements FilterEngine.Search {

    private static final int REMEMBERED = 32;

    /** Clearing a set takes as long as it once was large. */
    private static final int KEPT_VISITS = 16;

    /** In bytes of code, each counted again for every so many bytes of the message, which each constraint may search. */
    private static final long HURRIED_EFFORT = 1 << 20;

    private static final int SEARCHED_BYTES = 256;

    private final Value operand = new Value();

    // The latest reading of the dimensions that hash to each slot. It holds if its bit is set in fresh.
    private final @Nullable Dimension[] dimensions = new Dimension[REMEMBERED];
    private final long[] readings = new long[REMEMBERED];
    private int fresh;

    private Content content = new Content();
    private ObjIntConsumer<Object> found = (target, number) -> {};
    private IdentityHashMap<Object, Object> visited = new IdentityHashMap<>(KEPT_VISITS);

    /** How many multiple dimensions it is within. */
    private int repeating;

    private long patience;

    @Override
    @SuppressWarnings({"unchecked", "ReferenceEquality"}) // An index holds only targets of its type.
    public <T> boolean run(
            FilterEngine.Index<T> index, Content message, ObjIntConsumer<? super T> targets, boolean hurried) {
        if (content != message || found != targets) {
            content = message;
            found = (ObjIntConsumer<Object>) targets;
        }
        patience = hurried ? HURRIED_EFFORT : Long.MAX_VALUE;
        fresh = 0;
        repeating = 0;
        try {
            ((FilterIndex<T>) index).match(this);
            return patience >= 0;
        } finally {
            if (visited.size() > KEPT_VISITS) {
                visited = new IdentityHashMap<>(KEPT_VISITS);
            } else if (!visited.isEmpty()) {
                visited.clear();
            }
        }
    }

    @SuppressWarnings("ReferenceEquality") // Dimensions are interned.
    long read(Dimension dimension) {
        int slot = dimension.hashCode() & (REMEMBERED - 1);
        if (dimensions[slot] != dimension) {
            dimensions[slot] = dimension;
        } else if ((fresh & (1 << slot)) != 0) {
            return readings[slot];
        }
        fresh |= 1 << slot;
        readings[slot] = dimension.read(content);
        return readings[slot];
    }

    void readEach(Dimension dimension, IntConsumer each) {
        repeating++;
        dimension.readEach(content, each);
        repeating--;
    }

    boolean isNew(Object place) {
        return visited.put(place, place) == null;
    }

    private boolean affords(byte[] code) {
        patience -= code.length * (1L + content.size() / SEARCHED_BYTES);
        return patience >= 0;
    }

    boolean isRepeating() {
        return repeating > 0;
    }

    /** Reports a target, unless there is code to try and the message fails it. */
    void report(Object target, int number, byte @Nullable [] code, List<Field> fields) {
        if (code == null || (affords(code) && FilterCode.holds(code, fields, 0, content, operand))) {
            found.accept(target, number);
        }
    }
}
