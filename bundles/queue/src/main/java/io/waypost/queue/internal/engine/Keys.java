package io.waypost.queue.internal.engine;

import io.waypost.bytes.ByteReader;
import io.waypost.bytes.ByteWriter;
import io.waypost.queued.EntryCodec;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.Set;

/**
 * The kinds of key that queues have in a store, which are part of its format. A key is {@code Q}, the kind's letter, and
 * then numbers of eight bytes, of which the first is usually the queue's id.
 */
enum Keys {
    /** queue, last offset: the first offset, and {@link EntryCodec entries}. Lowest, so that compactions pass them by. */
    PAGE('a'),
    /** queue, then pattern and filter as text: its creator. */
    BINDING('b'),
    /** queue, due time, serial: an entry. */
    DELAYED('d'),
    /** queue, time, last offset of a page in which something then expires: its first offset. */
    EXPIRY('e'),
    /** queue, group: its name and creator. */
    GROUP('g'),
    /** queue, then an idempotency key: when it lapses. */
    IDEMPOTENCY('k'),
    /** queue, then as text a queue of another hub: the {@link Mark} of what has been taken over from that. */
    MARK('m'),
    /** queue, set, chunk: bits of {@link Offsets}. */
    OFFSETS('o'),
    /** producer, then its user: when it lapses, and a {@link Producer}. */
    PRODUCER('p'),
    /** queue: a {@link Definition}. */
    DEFINITION('q'),
    /** queue, group, offset: attempts, failures and the end of the pause of a {@link Held} message. */
    RETRY('r'),
    /** queue: its {@link Counts}. */
    COUNTS('s'),
    /** A user who has no account and has connected: nothing. */
    OWNER('u');

    static final Set<Keys> OF_A_QUEUE = Set.copyOf(EnumSet.complementOf(EnumSet.of(PRODUCER, OWNER)));

    private static final int PREFIX_BYTES = 2;

    private final char letter;

    Keys(char letter) {
        this.letter = letter;
    }

    ByteWriter start(long... numbers) {
        ByteWriter key = new ByteWriter(PREFIX_BYTES + Long.BYTES * numbers.length)
                .writeByte('Q')
                .writeByte(letter);
        for (long number : numbers) {
            key.writeLong(number);
        }
        return key;
    }

    byte[] of(long... numbers) {
        return start(numbers).toArray();
    }

    static long number(byte[] key, int index) {
        return ByteReader.longAt(key, PREFIX_BYTES + Long.BYTES * index);
    }

    /** What follows so many numbers. */
    static ByteReader rest(byte[] key, int numbers) {
        return new ByteReader().wrap(key, PREFIX_BYTES + Long.BYTES * numbers, key.length);
    }

    /** The lowest key above all that start so. */
    static byte[] after(byte[] prefix) {
        int length = prefix.length;
        while (prefix[length - 1] == -1) {
            length--;
        }
        byte[] next = Arrays.copyOf(prefix, length);
        next[length - 1]++;
        return next;
    }
}
