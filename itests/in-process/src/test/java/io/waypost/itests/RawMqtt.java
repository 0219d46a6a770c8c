package io.waypost.itests;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.BufferedInputStream;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.util.HexFormat;

/** An MQTT client that sends whatever it is told, byte for byte. It shares no code with the server. */
final class RawMqtt implements AutoCloseable {

    static final int CLEAN = 0x02;
    static final byte[] NONE = {};

    /** One from the server. */
    record Packet(int first, byte[] rest) {

        String hex() {
            return "%02x:%s".formatted(first, HexFormat.of().formatHex(rest));
        }
    }

    /** A PUBLISH from the server, with its properties in hexadecimal. */
    record Publish(int flags, String topic, int id, String properties, String text) {

        int qos() {
            return flags >> 1 & 3;
        }
    }

    final int version;

    private final Socket socket;
    private final DataInputStream in;

    RawMqtt(int port, int version) throws IOException {
        this(new Socket(InetAddress.getLoopbackAddress(), port), version);
    }

    RawMqtt(Socket socket, int version) throws IOException {
        this.version = version;
        this.socket = socket;
        socket.setSoTimeout((int) Recorder.PATIENCE.toMillis());
        socket.setTcpNoDelay(true);
        in = new DataInputStream(new BufferedInputStream(socket.getInputStream()));
    }

    /** An integer is one byte, a short two, a long four, and a string has its length before it. */
    static byte[] bytes(Object... parts) {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        for (Object part : parts) {
            if (part instanceof Integer one) {
                out.write(one);
            } else if (part instanceof Short two) {
                out.writeBytes(ByteBuffer.allocate(2).putShort(two).array());
            } else if (part instanceof Long four) {
                out.writeBytes(ByteBuffer.allocate(4).putInt(four.intValue()).array());
            } else if (part instanceof String text) {
                out.writeBytes(bytes((short) text.getBytes(UTF_8).length, text.getBytes(UTF_8)));
            } else {
                out.writeBytes((byte[]) part);
            }
        }
        return out.toByteArray();
    }

    static String hex(Object... parts) {
        return HexFormat.of().formatHex(bytes(parts));
    }

    static byte[] sized(Object... parts) {
        byte[] content = bytes(parts);
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        int rest = content.length;
        for (; rest > 127; rest >>= 7) {
            out.write(rest | 0x80);
        }
        return bytes(out.toByteArray(), rest, content);
    }

    static byte[] packet(int first, Object... parts) {
        return bytes(first, sized(parts));
    }

    byte[] properties(Object... parts) {
        return version == 5 ? sized(parts) : NONE;
    }

    void write(byte[]... pieces) throws IOException {
        socket.getOutputStream().write(bytes((Object[]) pieces));
    }

    void send(int first, Object... parts) throws IOException {
        write(packet(first, parts));
    }

    /** {@code will} is that part of the payload. */
    byte[] connectPacket(String user, String clientId, int flags, int keepAlive, byte[] will, Object... properties) {
        return packet(
                0x10,
                "MQTT",
                version,
                flags | 0xC0,
                (short) keepAlive,
                properties(properties),
                clientId,
                will,
                user,
                TestHub.PASSWORD);
    }

    byte[] will(String topic, String text, Object... properties) {
        return bytes(properties(properties), topic, text);
    }

    /** Returns whether the session was present. */
    boolean accepted() throws IOException {
        Packet connack = read();
        assertThat(connack.hex()).matches("20:0[01]00.*");
        return connack.rest[0] == 1;
    }

    /** Returns the code of the SUBACK. */
    int subscribe(String filter, int options, Object... properties) throws IOException {
        send(0x82, (short) 1, properties(properties), filter, options);
        return lastByteOf(0x90);
    }

    int lastByteOf(int first) throws IOException {
        Packet packet = read();
        assertThat(packet.first).as(packet.hex()).isEqualTo(first);
        return packet.rest[packet.rest.length - 1] & 0xFF;
    }

    byte[] publishPacket(int flags, String topic, int id, String text, Object... properties) {
        return packet(
                0x30 | flags,
                topic,
                (flags & 6) == 0 ? NONE : bytes((short) id),
                properties(properties),
                text.getBytes(UTF_8));
    }

    /** Sees it through, which must succeed. */
    void publish(int flags, String topic, String text, Object... properties) throws IOException {
        write(publishPacket(flags, topic, 7, text, properties));
        if ((flags & 6) == 2) {
            expect("40:0007");
        } else if ((flags & 6) == 4) {
            expect("50:0007");
            send(0x62, (short) 7);
            expect("70:0007");
        }
    }

    void expect(String pattern) throws IOException {
        assertThat(read().hex()).matches(pattern);
    }

    Packet read() throws IOException {
        int first = in.readUnsignedByte();
        return new Packet(first, in.readNBytes(readLength(in)));
    }

    private static int readLength(DataInputStream from) throws IOException {
        int length = 0;
        for (int shift = 0, next = 0x80; next >= 0x80; shift += 7) {
            next = from.readUnsignedByte();
            length |= (next & 0x7F) << shift;
        }
        return length;
    }

    /** Reads a PUBLISH, and does not acknowledge it. */
    Publish peek() throws IOException {
        Packet packet = read();
        assertThat(packet.first >> 4).as(packet::hex).isEqualTo(3);
        DataInputStream rest = new DataInputStream(new ByteArrayInputStream(packet.rest));
        return new Publish(
                packet.first & 0xF,
                new String(rest.readNBytes(rest.readUnsignedShort()), UTF_8),
                (packet.first & 6) == 0 ? 0 : rest.readUnsignedShort(),
                version == 5 ? HexFormat.of().formatHex(rest.readNBytes(readLength(rest))) : "",
                new String(rest.readAllBytes(), UTF_8));
    }

    /** Reads a PUBLISH, and sees it through. */
    Publish next() throws IOException {
        Publish publish = peek();
        if (publish.qos() == 1) {
            send(0x40, (short) publish.id);
        } else if (publish.qos() == 2) {
            send(0x50, (short) publish.id);
            expect("62:%04x".formatted(publish.id));
            send(0x70, (short) publish.id);
        }
        return publish;
    }

    /** Shows that the connection is open and that nothing came before the answer. */
    void ping() throws IOException {
        send(0xC0);
        expect("d0:");
    }

    void leave() throws IOException {
        send(0xE0);
        assertClosed();
    }

    /** Version 5 must be given that reason first. */
    void assertEnded(int reason) throws IOException {
        if (version == 5) {
            expect("e0:%02x.*".formatted(reason));
        }
        assertClosed();
    }

    void assertClosed() throws IOException {
        assertThat(in.read()).isEqualTo(-1);
    }

    @Override
    public void close() throws IOException {
        socket.close();
    }
}
