package io.waypost.kafka.internal;

import io.waypost.queue.Name;
import java.util.BitSet;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.stream.LongStream;

/**
 * The latest offsets that this hub has acknowledged in each share group. The start offset that Kafka stores is the one from before
 * the group's last acknowledgements, so without these a look at a quiet queue would show their messages again. Any thread may
 * call it.
 */
final class Accepted {

    /** More than Kafka's start offset can be behind. */
    private static final int REMEMBERED = 16_384;

    private record Key(Name name, String group) {}

    private static final class Offsets {
        long base;
        BitSet bits = new BitSet();
    }

    private final Map<Key, Offsets> byGroup = new HashMap<>();

    synchronized void add(Name name, String group, LongStream accepted) {
        Offsets offsets = byGroup.computeIfAbsent(new Key(name, group), none -> new Offsets());
        accepted.forEach(offset -> {
            if (offset - offsets.base >= 2 * REMEMBERED) {
                long shift = offset - REMEMBERED - offsets.base;
                offsets.bits = shift < offsets.bits.length()
                        ? offsets.bits.get((int) shift, offsets.bits.length())
                        : new BitSet();
                offsets.base += shift;
            }
            if (offset >= offsets.base) {
                offsets.bits.set((int) (offset - offsets.base));
            }
        });
    }

    /** The first offset from that one on that this hub does not know to be acknowledged. */
    synchronized long skip(Name name, String group, long from) {
        Offsets offsets = byGroup.get(new Key(name, group));
        return offsets == null || from < offsets.base || from - offsets.base >= offsets.bits.length()
                ? from
                : offsets.base + offsets.bits.nextClearBit((int) (from - offsets.base));
    }

    /** Forgets a queue's other groups. */
    synchronized void retain(Name name, Set<String> groups) {
        byGroup.keySet().removeIf(key -> key.name.equals(name) && !groups.contains(key.group));
    }
}
