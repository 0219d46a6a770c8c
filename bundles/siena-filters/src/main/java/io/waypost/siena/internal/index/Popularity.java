package io.waypost.siena.internal.index;

import io.waypost.bytes.RollingHash;
import io.waypost.filter.Constraint;
import java.util.Arrays;
import java.util.List;

/**
 * Roughly how often each constraint has stood among alternatives of late. Where a filter has two lists and only one can be
 * indexed, this tells the one that all filters share from the one that is its own. Any thread may call it.
 */
final class Popularity {

    private static final int SLOTS = 4096;
    private static final int MOST = 1 << 16;

    private final int[] counts = new int[SLOTS];

    /** Counts the alternatives, and returns about how many other filters a message meets if it enters by them all. */
    synchronized long crowd(List<List<Constraint>> alternatives) {
        return alternatives.stream()
                .mapToLong(constraints ->
                        constraints.stream().mapToInt(this::count).min().orElse(MOST))
                .sum();
    }

    private int count(Constraint constraint) {
        if (!Conjunctions.isPoint(constraint.operator())) {
            return MOST;
        }
        int slot = RollingHash.spread(constraint.hashCode()) & (SLOTS - 1);
        if (counts[slot] == MOST) {
            Arrays.setAll(counts, each -> counts[each] / 2);
        }
        return counts[slot]++;
    }
}
