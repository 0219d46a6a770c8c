package io.waypost.queued;

import static java.util.Objects.requireNonNull;

import io.waypost.ErrorCode;
import io.waypost.bytes.ByteReader;
import io.waypost.bytes.ByteWriter;
import io.waypost.message.Message;
import io.waypost.message.MessageLimits;
import io.waypost.message.Sender;
import io.waypost.message.Stamp;
import org.jspecify.annotations.Nullable;

/**
 * Writes or reads one run of entries, in which a stamp that repeats is left out. Frames and the store's format both have
 * this layout. For one thread at a time.
 *
 * <pre>
 * entry = flags:u8
 *         [ hub:text  user:text  name:text  address:text ]        1
 *         [ time:i64 ]                                            2
 *         [ topic:text ]                                          4
 *         [ due:i64 ]                                             8
 *         [ expires:i64 ]                                         16
 *         [ group:text  reason:text  attempts:varint ]            32
 *         message:bytes
 * </pre>
 */
public final class EntryCodec {

    private static final int SENDER = 1;
    private static final int TIME = 2;
    private static final int TOPIC = 4;
    private static final int DUE = 8;
    private static final int EXPIRES = 16;
    private static final int DEAD = 32;

    private final ByteReader message = new ByteReader();
    private final @Nullable MessageLimits limits;
    private @Nullable Stamp last;

    /** For entries that a hub has checked. */
    public EntryCodec() {
        this(null);
    }

    public EntryCodec(@Nullable MessageLimits limits) {
        this.limits = limits;
    }

    public void write(ByteWriter out, Entry entry) {
        Stamp stamp = entry.stamp();
        DeadLetter dead = entry.deadLetter();
        int flags = (last == null || !last.sender().equals(stamp.sender()) ? SENDER | TIME : 0)
                | (last == null || !last.time().equals(stamp.time()) ? TIME : 0)
                | (entry.topic().isEmpty() ? 0 : TOPIC)
                | (entry.due() == Entry.UNSET ? 0 : DUE)
                | (entry.expires() == Entry.UNSET ? 0 : EXPIRES)
                | (dead == null ? 0 : DEAD);
        last = stamp;
        out.writeByte(flags);
        if ((flags & SENDER) != 0) {
            stamp.sender().writeTo(out);
        }
        if ((flags & TIME) != 0) {
            out.writeLong(stamp.time().toEpochMilli());
        }
        if ((flags & TOPIC) != 0) {
            out.writeText(entry.topic());
        }
        if ((flags & DUE) != 0) {
            out.writeLong(entry.due());
        }
        if ((flags & EXPIRES) != 0) {
            out.writeLong(entry.expires());
        }
        if (dead != null) {
            out.writeText(dead.group()).writeText(dead.reason()).writeVarint(dead.attempts());
        }
        entry.message().writeSized(out);
    }

    public Entry read(ByteReader in) {
        int flags = in.readByte();
        if (last == null && (flags & (SENDER | TIME)) != (SENDER | TIME)) {
            throw ErrorCode.PROTOCOL.because("The first entry of a run has no sender or no time.");
        }
        if ((flags & TIME) != 0) {
            Sender sender = (flags & SENDER) != 0
                    ? Sender.read(in)
                    : requireNonNull(last).sender();
            last = Entry.stampOf(sender, in.readLong());
        }
        String topic = (flags & TOPIC) != 0 ? in.readText() : "";
        long due = (flags & DUE) != 0 ? in.readLong() : Entry.UNSET;
        long expires = (flags & EXPIRES) != 0 ? in.readLong() : Entry.UNSET;
        DeadLetter dead = (flags & DEAD) != 0 ? new DeadLetter(in.readText(), in.readText(), in.readVarint()) : null;
        message.wrap(in.array(), in.skipSized(), in.position());
        return new Entry(
                limits == null ? Message.readChecked(message, last) : Message.read(message, limits, last),
                topic,
                due,
                expires,
                dead);
    }
}
