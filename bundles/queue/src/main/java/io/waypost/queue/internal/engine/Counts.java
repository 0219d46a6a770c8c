package io.waypost.queue.internal.engine;

import io.waypost.bytes.ByteReader;
import io.waypost.bytes.ByteWriter;
import io.waypost.store.Changes;
import java.util.Arrays;

/** The numbers of one queue that change with its messages, and that a start must know without reading those. */
final class Counts {

    /** The offset of the next message. */
    long tail;

    /** Of the messages that are kept or delayed. */
    long bytes;

    long delayed;
    long delaySerial;

    /** Nothing falls due, or expires, before these times. */
    long nextDue = Long.MAX_VALUE;

    long nextExpiry = Long.MAX_VALUE;
    long expired;
    long deadLettered;

    private byte[] saved = encode();

    void load(byte[] value) {
        ByteReader in = ByteReader.of(value);
        tail = in.readLong();
        bytes = in.readLong();
        delayed = in.readLong();
        delaySerial = in.readLong();
        nextDue = in.readLong();
        nextExpiry = in.readLong();
        expired = in.readLong();
        deadLettered = in.readLong();
        saved = value;
    }

    private byte[] encode() {
        return new ByteWriter(8 * Long.BYTES)
                .writeLong(tail)
                .writeLong(bytes)
                .writeLong(delayed)
                .writeLong(delaySerial)
                .writeLong(nextDue)
                .writeLong(nextExpiry)
                .writeLong(expired)
                .writeLong(deadLettered)
                .toArray();
    }

    void save(long queue, Changes changes) {
        byte[] current = encode();
        if (!Arrays.equals(current, saved)) {
            saved = current;
            changes.put(Keys.COUNTS.of(queue), current);
        }
    }
}
