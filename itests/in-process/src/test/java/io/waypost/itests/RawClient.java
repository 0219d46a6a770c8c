package io.waypost.itests;

import static org.assertj.core.api.Assertions.assertThat;

import io.waypost.WaypostException;
import io.waypost.bytes.ByteReader;
import io.waypost.message.Message;
import io.waypost.transport.Address;
import io.waypost.wire.Frames;
import io.waypost.wire.Identify;
import io.waypost.wire.Identity;
import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.net.Socket;

/** Speaks frames over a bare socket, to do what the Java client never would. */
final class RawClient implements AutoCloseable {

    private final Socket socket;
    private final DataInputStream in;

    RawClient(Address address) throws IOException {
        socket = new Socket(address.host(), address.port());
        socket.setSoTimeout((int) Recorder.PATIENCE.toMillis());
        in = new DataInputStream(new BufferedInputStream(socket.getInputStream()));
    }

    byte[] answerGreeting(String name, String user, String password) throws IOException {
        return Identify.read(expect(Frames.IDENTIFY))
                .answer(new Identity(name, Message.EMPTY, new Identity.Login(user, password), null))
                .frame();
    }

    RawClient logIn(String name, String user, String password) throws IOException {
        send(answerGreeting(name, user, password));
        expect(Frames.WELCOME);
        return this;
    }

    RawClient subscribe(String pattern) throws IOException {
        return subscribe(1, pattern);
    }

    /** The number is both the inbox and the subscription. */
    RawClient subscribe(int number, String pattern) throws IOException {
        send(Frames.frame(
                Frames.SUBSCRIBE,
                out -> out.writeVarint(1)
                        .writeVarint(number)
                        .writeByte(0)
                        .writeVarint(1)
                        .writeVarint(number)
                        .writeText(pattern)));
        expect(Frames.CONFIRM);
        return this;
    }

    static byte[] publication(int id, String topic, Message message) {
        return Frames.frame(
                Frames.PUBLISH, out -> message.writeTo(out.writeVarint(id).writeText(topic)));
    }

    void send(byte[] bytes) throws IOException {
        socket.getOutputStream().write(bytes);
    }

    /** Passes over other frames, and returns the payload of the next of that type. */
    ByteReader expect(int type) throws IOException {
        while (true) {
            ByteReader frame = ByteReader.of(in.readNBytes(in.readInt()));
            int found = frame.readByte();
            if (found == type) {
                return frame;
            }
            assertThat(found)
                    .as(() -> "ended with " + Frames.readFailure(frame))
                    .isNotEqualTo(Frames.DONE);
        }
    }

    /** Returns the hub's reason, once it has also closed the connection. */
    WaypostException expectEnd() throws IOException {
        WaypostException reason = Frames.readFailure(expect(Frames.DONE));
        assertThat(in.read()).isEqualTo(-1);
        return reason;
    }

    @Override
    public void close() throws IOException {
        socket.close();
    }
}
