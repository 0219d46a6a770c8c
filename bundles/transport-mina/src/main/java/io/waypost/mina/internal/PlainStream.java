package io.waypost.mina.internal;

import io.waypost.transport.Endpoint;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.SocketChannel;
import java.util.Arrays;

/** Bytes as they are. Any thread may write. */
final class PlainStream implements ByteStream {

    private final SocketChannel channel;

    PlainStream(SocketChannel channel) {
        this.channel = channel;
    }

    @Override
    public boolean read(Endpoint endpoint) throws IOException {
        ByteBuffer buffer = IoThread.current().incoming().limit(Math.min(IoThread.READ_BYTES, endpoint.appetite()));
        int length = channel.read(buffer);
        if (length > 0) {
            endpoint.received(buffer.array(), 0, length);
        }
        return length >= 0;
    }

    @Override
    public Written write(Endpoint endpoint, ByteBuffer[] views) throws IOException {
        int count = endpoint.outgoing(views);
        if (count == 0) {
            return Written.NOTHING;
        }
        int length = count == 1 ? channel.write(views[0]) : (int) channel.write(views, 0, count);
        Written outcome = views[count - 1].hasRemaining() ? Written.PART : Written.ALL;
        Arrays.fill(views, 0, count, null);
        endpoint.sent(length);
        return outcome;
    }
}
