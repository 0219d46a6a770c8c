package io.waypost.wire;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.waypost.ErrorCode;
import io.waypost.WaypostException;
import io.waypost.bytes.ByteReader;
import io.waypost.bytes.ByteWriter;
import io.waypost.text.Printable;
import java.util.function.Consumer;

/**
 * The types of frame, and the layout of those that both ends write.
 *
 * <pre>
 * frame = length:i32  type:u8  payload        length counts the type and the payload
 * </pre>
 */
public final class Frames {

    public static final int IDENTIFY = 1;
    public static final int IDENTITY = 2;
    public static final int WELCOME = 3;
    public static final int DONE = 4;
    public static final int HEARTBEAT = 5;
    public static final int CREDIT = 6;
    public static final int BACKLOG = 7;
    public static final int REPLY = 8;
    public static final int CONFIRM = 9;
    public static final int REFUSAL = 10;
    public static final int NOTICE = 11;
    public static final int STAMP = 12;
    public static final int DELIVER = 13;
    public static final int LETTER = 14;
    public static final int RESPONSE = 15;
    public static final int JOBS = 16;

    /** A request that needs no credit, and overtakes those that wait. */
    public static final int SETTLE = 24;

    /** All that two linked hubs say to each other, apart from heartbeats and DONE. */
    public static final int OVERLAY = 25;

    /** On the stream of a {@code udp} connection: how many datagrams have been sent, and how many dealt with. */
    public static final int DATAGRAMS = 26;

    /** Never on the wire: stands for the frames of datagrams that were lost. */
    public static final int LOST = 27;

    /** This and every higher type is a request: it starts with an id, spends credit and keeps its order. */
    public static final int PING = 32;

    public static final int ACTION = 33;
    public static final int PUBLISH = 34;
    public static final int SUBSCRIBE = 35;
    public static final int UNSUBSCRIBE = 36;
    public static final int SEND = 37;
    public static final int ASK = 38;
    public static final int ANSWER = 39;
    public static final int DECLINE = 40;
    public static final int PUT = 41;
    public static final int CONSUME = 42;
    public static final int CANCEL = 43;
    public static final int RECALL = 50;

    /** The ticket of a LETTER that wants no answer. */
    public static final long NO_TICKET = 0;

    /** A flag of SUBSCRIBE: leave out what this client publishes itself. */
    public static final int NO_ECHO = 1;

    /** A flag of SUBSCRIBE: a filter follows each pattern. */
    public static final int FILTERED = 2;

    /** A flag of SUBSCRIBE: a sequence follows each pattern. */
    public static final int SEQUENCE = 4;

    /** A flag of SUBSCRIBE: the subscriptions start suspended. */
    public static final int SUSPENDED = 8;

    /** The id of a request that wants an answer only if it is refused. */
    public static final int UNCONFIRMED = 0;

    public static final int LENGTH_BYTES = Integer.BYTES;

    /** Room in a client's frame for its other fields, and for a topic that is over its own limit and gets a refusal. */
    public static final int BEYOND_MESSAGE = 64 * 1024;

    /** The longest frame before the hub has said welcome. */
    public static final int LONGEST_BEFORE_LOGIN = 4096;

    private Frames() {}

    /** Starts a frame and returns what {@link #end} needs. */
    public static int begin(ByteWriter out, int type) {
        return out.writeInt(0).writeByte(type).size() - 1;
    }

    public static void end(ByteWriter out, int start) {
        out.setInt(start - LENGTH_BYTES, out.size() - start);
    }

    public static byte[] frame(int type, Consumer<ByteWriter> payload) {
        ByteWriter out = new ByteWriter();
        int start = begin(out, type);
        payload.accept(out);
        end(out, start);
        return out.toArray();
    }

    /** Points the reader at the payload of the frame that starts there and must end by {@code to}, and returns its type. */
    public static int open(ByteReader reader, byte[] bytes, int from, int to) {
        int length = reader.wrap(bytes, from, to).readInt();
        if (length < 1 || length > reader.remaining()) {
            throw ErrorCode.PROTOCOL.because("A frame is empty, or runs past the end of what holds it.");
        }
        return reader.wrap(bytes, from + LENGTH_BYTES, from + LENGTH_BYTES + length)
                .readByte();
    }

    public static byte[] done(WaypostException reason) {
        return frame(DONE, out -> writeFailure(out, reason));
    }

    public static byte[] heartbeat(long progress) {
        return frame(HEARTBEAT, out -> out.writeLong(progress));
    }

    public static void writeFailure(ByteWriter out, WaypostException failure) {
        out.writeVarint(failure.code().number()).writeSized(failure.getMessage().getBytes(UTF_8));
    }

    public static WaypostException readFailure(ByteReader in) {
        return ErrorCode.of(in.readVarint()).because(Printable.escape(in.readText()));
    }
}
