package io.waypost.datagram;

import io.waypost.ErrorCode;
import io.waypost.bytes.ByteReader;
import io.waypost.bytes.ByteWriter;
import io.waypost.wire.Frames;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import org.jspecify.annotations.Nullable;

/**
 * The receiving half of a {@link DatagramConnection}. It shows its endpoint the frames of both ways in the order in which
 * they were sent, with a LOST frame for those that did not come. Any thread may call it.
 */
final class Merge {

    /** The stream waits for so long for a datagram that was sent before it. */
    private static final int PATIENCE_TICKS = 2;

    private static final int HEAD_BYTES = Frames.LENGTH_BYTES + 1;
    private static final int CONTROL_BYTES = HEAD_BYTES + 1 + 3 * Long.BYTES;
    private static final int MOST_HELD_BYTES = 4 * Split.WINDOW_BYTES;

    /** A datagram that has been opened. It follows so many bytes of the stream. */
    private record Arrived(long streamPosition, Count before, Count after, ByteReader frames) {}

    private final DatagramConnection owner;
    private final Deque<Arrived> arrived = new ArrayDeque<>(0);
    private int arrivedBytes;

    /** What has been read from the stream and cannot be shown yet. */
    private byte[] held = {};

    private long streamPosition;
    private long leftOfFrame;
    private @Nullable Count awaited;
    private int waitedTicks;
    private Count done = Count.ZERO;
    private Count acknowledged = Count.ZERO;
    private long lost;

    Merge(DatagramConnection owner) {
        this.owner = owner;
    }

    /** It must be followed by {@link #advance}. */
    synchronized void add(ByteReader datagram) {
        int end = datagram.limit() - 2 * Integer.BYTES;
        long position = datagram.readLong();
        Count before = Count.read(datagram);
        if (end >= datagram.position()
                && arrivedBytes < MOST_HELD_BYTES
                && arrived.size() < 4 * Split.WINDOW_DATAGRAMS) {
            Count after = before.plus(
                    ByteReader.intAt(datagram.array(), end), ByteReader.intAt(datagram.array(), end + Integer.BYTES));
            arrived.add(
                    new Arrived(position, before, after, datagram.wrap(datagram.array(), datagram.position(), end)));
            arrivedBytes += datagram.remaining();
        }
    }

    synchronized void received(byte[] bytes, int from, int to) {
        if (held.length == 0) {
            take(bytes, from, to);
        } else {
            byte[] both = new ByteWriter(held.length + to - from)
                    .write(held)
                    .write(bytes, from, to)
                    .toArray();
            take(both, 0, both.length);
        }
    }

    synchronized void advance() {
        take(held, 0, held.length);
    }

    synchronized void tick() {
        waitedTicks = awaited == null || owner.isPaused() ? 0 : waitedTicks + 1;
        advance();
    }

    /** The stream has ended, so nothing is waited for. */
    synchronized void finish() {
        for (int before = -1; before != held.length; advance()) {
            before = held.length;
            waitedTicks = PATIENCE_TICKS;
        }
    }

    private void take(byte[] bytes, int from, int to) {
        int at = from;
        for (int before = -1; at != before; ) {
            before = at;
            showDatagrams();
            at = isWaiting() ? at : showStream(bytes, at, to);
        }
        held = Arrays.copyOfRange(bytes, at, to);
        owner.holdStream(held.length > MOST_HELD_BYTES);
        if (done.datagrams() - acknowledged.datagrams() >= Split.WINDOW_DATAGRAMS / 4
                || done.bytes() - acknowledged.bytes() >= Split.WINDOW_BYTES / 4) {
            acknowledge();
        }
    }

    private void acknowledge() {
        if (!acknowledged.equals(done)) {
            acknowledged = done;
            owner.tell(DatagramConnection.ACK, new Count(done.datagrams(), lost, done.bytes()));
        }
    }

    private void showDatagrams() {
        if (arrived.isEmpty() || leftOfFrame > 0 || owner.isPaused()) {
            return;
        }
        ByteWriter frames = new ByteWriter(arrivedBytes);
        while (!arrived.isEmpty() && arrived.getFirst().streamPosition <= streamPosition) {
            Arrived next = arrived.removeFirst();
            arrivedBytes -= next.frames.remaining();
            if (next.before.datagrams() >= done.datagrams()) {
                skipTo(next.before, frames);
                frames.write(next.frames.array(), next.frames.position(), next.frames.limit());
                done = next.after;
            }
        }
        owner.show(frames.array(), 0, frames.size());
    }

    private void skipTo(Count count, ByteWriter frames) {
        if (count.datagrams() > done.datagrams()) {
            int start = Frames.begin(frames, Frames.LOST);
            Frames.end(
                    frames.writeLong(count.messages() - done.messages()).writeLong(count.bytes() - done.bytes()),
                    start);
            lost += count.messages() - done.messages();
            done = count;
        }
    }

    /** A datagram that is later than those awaited shows at once that they are lost. */
    private boolean isWaiting() {
        Count mark = awaited;
        if (mark == null) {
            return false;
        }
        boolean overtaken = !arrived.isEmpty() && arrived.getFirst().before.datagrams() >= mark.datagrams();
        if (done.datagrams() < mark.datagrams() && !overtaken && waitedTicks < PATIENCE_TICKS) {
            return true;
        }
        ByteWriter frames = new ByteWriter(0);
        skipTo(mark, frames);
        owner.show(frames.array(), 0, frames.size());
        awaited = null;
        waitedTicks = 0;
        acknowledge();
        return false;
    }

    /** Shows bytes up to the next frame of this layer's own, takes that, and returns how far it has come. */
    private int showStream(byte[] bytes, int from, int to) {
        int at = from;
        while (at < to && (leftOfFrame > 0 || (to - at >= HEAD_BYTES && !isOwn(bytes[at + Frames.LENGTH_BYTES])))) {
            if (leftOfFrame == 0) {
                leftOfFrame = Frames.LENGTH_BYTES + Integer.toUnsignedLong(ByteReader.intAt(bytes, at));
            }
            int step = (int) Math.min(leftOfFrame, to - at);
            leftOfFrame -= step;
            at += step;
        }
        streamPosition += at - from;
        owner.show(bytes, from, at);
        if (leftOfFrame > 0 || to - at < CONTROL_BYTES) {
            return at;
        }
        ByteReader frame = new ByteReader();
        if (Frames.open(frame, bytes, at, at + CONTROL_BYTES) != Frames.DATAGRAMS) {
            throw ErrorCode.PROTOCOL.because("A LOST frame cannot be sent.");
        }
        int what = frame.readByte();
        Count count = Count.read(frame);
        if (what == DatagramConnection.MARK) {
            awaited = count;
        } else {
            owner.heard(what, count);
        }
        return at + CONTROL_BYTES;
    }

    private static boolean isOwn(byte type) {
        return type == Frames.DATAGRAMS || type == Frames.LOST;
    }
}
