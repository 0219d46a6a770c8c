package io.waypost.datagram;

import io.waypost.ErrorCode;
import io.waypost.bytes.ByteReader;
import io.waypost.bytes.ByteWriter;
import io.waypost.message.Message;
import io.waypost.message.Sender;
import io.waypost.transport.Endpoint;
import io.waypost.wire.Frames;
import io.waypost.wire.Names;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;

/**
 * The sending half of a {@link DatagramConnection}. It puts live messages into datagrams and all other frames on the stream,
 * and says on each how far the other has come. For the thread that writes, except where it says otherwise.
 */
final class Split {

    /** No more than this is on its way unacknowledged, which a receiving socket has room for. */
    static final int WINDOW_DATAGRAMS = 48;

    static final int WINDOW_BYTES = 96 * 1024;

    /** Small messages share a datagram up to this size, which nearly every path carries in one piece. */
    private static final int SHARED_BYTES = 1300;

    private static final int LONGEST_PAYLOAD = 65_000;

    private static final int STREAM_BYTES = 64 * 1024;

    private final DatagramConnection owner;

    private final ByteReader reader = new ByteReader();
    private final ByteBuffer[] views = new ByteBuffer[1];

    /** Frames that wait for no window. */
    private final Queue<byte[]> urgent = new ConcurrentLinkedQueue<>();

    /** The start of a frame that did not come in one piece, or is too large for a datagram. */
    private ByteWriter gathered = new ByteWriter(0);

    /** What is still to come of a frame too large for a datagram. It is never held whole. */
    private int leftOfLarge;

    private boolean skipsLarge;
    private ByteWriter datagram = new ByteWriter(0);
    private ByteWriter stream = new ByteWriter(0);
    private int streamSent;
    private long streamPosition;

    /** In the datagram that is open. */
    private int messages;

    private int bytes;

    /** The latest STAMP, which each datagram repeats, and whether the open one and the stream have had it. */
    private byte[] stamp = {};

    private boolean stampIsHubs;
    private boolean datagramStamped;
    private boolean streamStamped = true;
    private volatile Count sent = Count.ZERO;
    private volatile Count marked = Count.ZERO;
    private volatile Count acknowledged = Count.ZERO;
    private volatile boolean markWanted;

    Split(DatagramConnection owner) {
        this.owner = owner;
    }

    /** Any thread may call it. */
    void tell(int what, Count count) {
        urgent.add(control(what, count));
    }

    /** Any thread may call it. */
    void sendAhead(byte[] frame) {
        urgent.add(frame);
    }

    private static byte[] control(int what, Count count) {
        return Frames.frame(Frames.DATAGRAMS, out -> count.writeTo(out.writeByte(what)));
    }

    /** Any thread may call it. */
    void acknowledged(Count count) {
        acknowledged = count;
    }

    /** Returns whether a flush must follow, so that the loss of the last datagrams is noticed. Any thread may call it. */
    boolean tick() {
        markWanted = !marked.equals(sent);
        return markWanted;
    }

    private boolean hasWindow() {
        return sent.datagrams() - acknowledged.datagrams() < WINDOW_DATAGRAMS
                && sent.bytes() - acknowledged.bytes() < WINDOW_BYTES;
    }

    private boolean hasRoom() {
        return stream.size() < STREAM_BYTES && (leftOfLarge > 0 || hasWindow());
    }

    private void writeUrgent() {
        while (leftOfLarge == 0 && !urgent.isEmpty()) {
            byte[] frame = urgent.remove();
            stream.write(frame);
            streamPosition += frame[Frames.LENGTH_BYTES] == Frames.DATAGRAMS ? 0 : frame.length;
        }
    }

    int outgoing(Endpoint source, ByteBuffer[] into) {
        writeUrgent();
        while (hasRoom() && source.outgoing(views) > 0) {
            int at = views[0].position();
            while (at < views[0].limit() && hasRoom()) {
                at = step(views[0].array(), at, views[0].limit());
                writeUrgent();
            }
            source.sent(at - views[0].position());
        }
        Arrays.fill(views, null);
        reader.release();
        sendDatagram();
        if (markWanted || !hasWindow()) {
            mark();
        }
        into[0] = ByteBuffer.wrap(stream.array(), streamSent, stream.size() - streamSent);
        return into[0].hasRemaining() ? 1 : 0;
    }

    /** Returns whether the stream has nothing left. */
    boolean sent(int length) {
        streamSent += length;
        if (streamSent < stream.size()) {
            return false;
        }
        stream = stream.array().length > SHARED_BYTES ? new ByteWriter(0) : stream.clear();
        streamSent = 0;
        return true;
    }

    /** Takes one frame, or a part of one, and returns how far it has come. */
    private int step(byte[] bytes, int from, int to) {
        if (leftOfLarge > 0) {
            int end = from + Math.min(to - from, Math.min(leftOfLarge, STREAM_BYTES));
            leftOfLarge -= end - from;
            if (!skipsLarge) {
                toStream(bytes, from, end);
            }
            return end;
        }
        if (gathered.size() == 0
                && to - from >= Frames.LENGTH_BYTES
                && sizeAt(bytes, from) <= Math.min(to - from, LONGEST_PAYLOAD)) {
            int end = from + sizeAt(bytes, from);
            frame(bytes, from, end);
            return end;
        }
        boolean sized = gathered.size() >= Frames.LENGTH_BYTES;
        int wanted = sized ? Math.min(sizeAt(gathered.array(), 0), LONGEST_PAYLOAD) : Frames.LENGTH_BYTES;
        int end = from + Math.min(to - from, wanted - gathered.size());
        gathered.write(bytes, from, end);
        if (sized && gathered.size() == wanted) {
            leftOfLarge = sizeAt(gathered.array(), 0) - wanted;
            frame(gathered.array(), 0, wanted);
            gathered = new ByteWriter(0);
        }
        return end;
    }

    private static int sizeAt(byte[] bytes, int index) {
        return Frames.LENGTH_BYTES + ByteReader.intAt(bytes, index);
    }

    /** Takes a frame, but for {@link #leftOfLarge}. */
    private void frame(byte[] frame, int from, int to) {
        int type = reader.wrap(frame, from + Frames.LENGTH_BYTES, to).readByte();
        int size = to - from + leftOfLarge;
        skipsLarge = false;
        if (!owner.isReady()) {
            toStream(frame, from, to);
        } else if (type == Frames.STAMP) {
            stamp = Arrays.copyOfRange(frame, from, to);
            reader.skip(Long.BYTES);
            stampIsHubs = Sender.read(reader).address().isEmpty();
            datagramStamped = false;
            streamStamped = false;
        } else if (type == Frames.PUBLISH || type == Frames.SEND) {
            boolean live = reader.readVarint() == Frames.UNCONFIRMED && size <= LONGEST_PAYLOAD;
            route(live, frame, from, to);
        } else if (type == Frames.DELIVER || type == Frames.LETTER) {
            int inbox = reader.readVarint();
            boolean live = type == Frames.DELIVER || (reader.readLong() == Frames.NO_TICKET && !stampIsHubs);
            if (live && stamp.length + size > LONGEST_PAYLOAD) {
                skipsLarge = true;
                reportTooLarge(inbox, size);
            } else {
                route(live, frame, from, to);
            }
        } else {
            route(false, frame, from, to);
        }
    }

    private void reportTooLarge(int inbox, int size) {
        Message notice = Message.of(Map.of(
                "inbox",
                inbox,
                "count",
                1,
                "code",
                ErrorCode.LIMIT.number(),
                "reason",
                "A message of about %d bytes does not fit a datagram. Take such messages over ka or tls."
                        .formatted(size)));
        byte[] frame = Frames.frame(Frames.NOTICE, out -> notice.writeTo(out.writeText(Names.SKIPPED)));
        owner.undelivered.increment();
        toStream(frame, 0, frame.length);
    }

    private void route(boolean live, byte[] frame, int from, int to) {
        if (live) {
            toDatagram(frame, from, to);
            return;
        }
        if (!streamStamped) {
            streamStamped = true;
            toStream(stamp, 0, stamp.length);
        }
        toStream(frame, from, to);
    }

    private void toDatagram(byte[] frame, int from, int to) {
        if (datagram.size() + (datagramStamped ? 0 : stamp.length) + to - from > SHARED_BYTES) {
            sendDatagram();
        }
        if (messages == 0) {
            sent.writeTo(datagram.clear().writeByte(DatagramConnection.MESSAGES).writeLong(streamPosition));
        }
        if (!datagramStamped) {
            datagramStamped = true;
            datagram.write(stamp);
        }
        datagram.write(frame, from, to);
        messages++;
        bytes += to - from;
    }

    private void sendDatagram() {
        if (messages > 0) {
            owner.send(datagram.writeInt(messages).writeInt(bytes));
            sent = sent.plus(messages, bytes);
            datagram = datagram.array().length > 4 * SHARED_BYTES ? new ByteWriter(0) : datagram.clear();
            messages = 0;
            bytes = 0;
            datagramStamped = false;
        }
    }

    private void toStream(byte[] frame, int from, int to) {
        sendDatagram();
        mark();
        stream.write(frame, from, to);
        streamPosition += to - from;
    }

    private void mark() {
        markWanted = false;
        if (!marked.equals(sent)) {
            marked = sent;
            stream.write(control(DatagramConnection.MARK, marked));
        }
    }
}
