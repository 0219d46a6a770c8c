package io.waypost.mqtt.internal.web;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.waypost.bytes.ByteReader;
import io.waypost.bytes.ByteWriter;
import io.waypost.mqtt.internal.packet.Packets;
import io.waypost.transport.Connection;
import io.waypost.transport.Endpoint;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import org.jspecify.annotations.Nullable;

/**
 * Carries a stream in a WebSocket's binary frames, which need not end where packets do. It holds no frame whole.
 *
 * <pre>
 * frame = final:1 reserved:3 opcode:4  masked:1 length:7  [ length:u16 | length:i64 ]  [ mask:4 bytes ]  payload
 * </pre>
 */
final class WebSocket implements Endpoint {

    private static final int LONGEST_REQUEST = 8192;
    private static final int MOST_WAITING = 16;

    private static final int FINAL = 0x80;
    private static final int CONTINUATION = 0;
    private static final int TEXT = 1;
    private static final int BINARY = 2;
    private static final int CLOSE = 8;
    private static final int PING = 9;
    private static final int PONG = 10;

    private static final int LONGEST_CONTROL = 125;
    private static final int SHORT_LENGTH = 126;
    private static final int LONG_LENGTH = 127;

    private static final int NORMAL = 1000;
    private static final int PROTOCOL_ERROR = 1002;
    private static final int UNSUPPORTED_DATA = 1003;

    private final Connection socket;
    private final Endpoint stream;
    private final List<String> allowedOrigins;

    /** This layer's own bytes, which go between the stream's frames. */
    private final BlockingQueue<byte[]> own = new LinkedBlockingQueue<>();

    private volatile boolean ending;

    // For the reading thread.
    private @Nullable StringBuilder request = new StringBuilder();
    private final ByteWriter head = new ByteWriter(14);
    private final ByteWriter control = new ByteWriter(0);
    private long unread = -1;
    private int maskIndex;
    private boolean inMessage;

    // For the writing thread.
    private ByteBuffer prefix = ByteBuffer.allocate(0);
    private int unsent;

    WebSocket(Connection socket, Endpoint stream, List<String> allowedOrigins) {
        this.socket = socket;
        this.stream = stream;
        this.allowedOrigins = allowedOrigins;
    }

    @Override
    public void received(byte[] bytes, int from, int to) {
        int at = from;
        int payloadEnd = from;
        while (at < to && !ending) {
            if (request != null) {
                readRequest(request.append((char) (bytes[at++] & 0xFF)));
            } else if (unread < 0) {
                readHead(bytes[at++]);
            } else {
                int end = at + (int) Math.min(unread, to - at);
                payloadEnd = readPayload(bytes, at, end, payloadEnd);
                at = end;
            }
            if (unread == 0) {
                endFrame();
            }
        }
        if (payloadEnd > from) {
            stream.received(bytes, from, payloadEnd);
        }
        if (!own.isEmpty()) {
            socket.flush();
        }
    }

    private void readRequest(StringBuilder text) {
        boolean whole = text.indexOf("\r\n\r\n", text.length() - 4) >= 0;
        if (whole || text.length() > LONGEST_REQUEST) {
            Handshake handshake = whole
                    ? Handshake.answer(text.toString(), allowedOrigins, socket.isEncrypted())
                    : Handshake.refuse(
                            "431 Request Header Fields Too Large",
                            "A request may have %d bytes.".formatted(LONGEST_REQUEST));
            own.add(handshake.response().getBytes(UTF_8));
            ending = !handshake.accepted();
            request = null;
        }
    }

    private int opcode() {
        return head.array()[0] & 0xF;
    }

    private void readHead(byte next) {
        head.writeByte(next);
        if (head.size() < 2) {
            return;
        }
        byte[] bytes = head.array();
        int length = bytes[1] & 0x7F;
        int more = length == LONG_LENGTH ? Long.BYTES : length == SHORT_LENGTH ? Short.BYTES : 0;
        if (bytes[1] >= 0 || (bytes[0] & 0x70) != 0) {
            end(PROTOCOL_ERROR);
        } else if (head.size() == 2 + more + Integer.BYTES) {
            beginFrame(
                    more == 0
                            ? length
                            : more == Long.BYTES
                                    ? ByteReader.longAt(bytes, 2)
                                    : ByteReader.intAt(bytes, 2) >>> Short.SIZE,
                    bytes[0] < 0);
        }
    }

    private void beginFrame(long length, boolean last) {
        boolean valid = switch (opcode()) {
            case CONTINUATION, BINARY -> inMessage == (opcode() == CONTINUATION) && length >= 0;
            case CLOSE, PING, PONG -> last && length >= 0 && length <= LONGEST_CONTROL;
            default -> false;
        };
        if (!valid) {
            end(opcode() == TEXT ? UNSUPPORTED_DATA : PROTOCOL_ERROR);
            return;
        }
        inMessage = opcode() < CLOSE ? !last : inMessage;
        unread = length;
        maskIndex = 0;
    }

    /** Moves the stream's bytes together at the start of the read, and returns where they end. */
    private int readPayload(byte[] bytes, int from, int to, int payloadEnd) {
        byte[] mask = head.array();
        int maskAt = head.size() - Integer.BYTES;
        for (int i = 0; i < to - from; i++) {
            bytes[payloadEnd + i] = (byte) (bytes[from + i] ^ mask[maskAt + ((maskIndex + i) & 3)]);
        }
        maskIndex += to - from;
        unread -= to - from;
        if (opcode() < CLOSE) {
            return payloadEnd + to - from;
        }
        control.write(bytes, payloadEnd, payloadEnd + to - from);
        return payloadEnd;
    }

    private void endFrame() {
        if (opcode() == CLOSE) {
            end(NORMAL);
        } else if (opcode() == PING) {
            // Only the latest ping needs its answer.
            if (own.size() > MOST_WAITING) {
                own.poll();
            }
            own.add(frameHead(PONG, control.size())
                    .write(control.array(), 0, control.size())
                    .toArray());
        }
        control.clear();
        head.clear();
        unread = -1;
    }

    private void end(int status) {
        own.add(Packets.writeShort(frameHead(CLOSE, Short.BYTES), status).toArray());
        ending = true;
    }

    private static ByteWriter frameHead(int opcode, int length) {
        ByteWriter out = new ByteWriter(10).writeByte(FINAL | opcode);
        if (length <= LONGEST_CONTROL) {
            return out.writeByte(length);
        }
        return length <= Packets.LONGEST_FIELD
                ? Packets.writeShort(out.writeByte(SHORT_LENGTH), length)
                : out.writeByte(LONG_LENGTH).writeLong(length);
    }

    @Override
    public int outgoing(ByteBuffer[] views) {
        boolean between = !prefix.hasRemaining() && unsent == 0;
        boolean wasEnding = ending;
        byte[] next = between ? own.poll() : null;
        if (next != null) {
            prefix = ByteBuffer.wrap(next);
        } else if (between && wasEnding) {
            socket.close();
            return 0;
        } else if (between) {
            unsent = stream.outgoing(views) == 0 ? 0 : views[0].remaining();
            prefix = unsent == 0
                    ? prefix
                    : ByteBuffer.wrap(frameHead(BINARY, unsent).toArray());
        } else if (unsent > 0) {
            stream.outgoing(views);
        }
        if (!prefix.hasRemaining()) {
            return unsent == 0 ? 0 : 1;
        }
        views[1] = views[0];
        views[0] = prefix.duplicate();
        return unsent == 0 ? 1 : 2;
    }

    @Override
    public void sent(int length) {
        int ofPrefix = Math.min(length, prefix.remaining());
        prefix.position(prefix.position() + ofPrefix);
        if (length > ofPrefix) {
            unsent -= length - ofPrefix;
            stream.sent(length - ofPrefix);
        }
    }

    @Override
    public void closed(@Nullable Throwable cause) {
        stream.closed(cause);
    }
}
