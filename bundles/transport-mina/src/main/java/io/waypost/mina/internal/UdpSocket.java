package io.waypost.mina.internal;

import io.waypost.time.Threads;
import io.waypost.transport.Datagrams;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.StandardSocketOptions;
import java.nio.ByteBuffer;
import java.nio.channels.DatagramChannel;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A UDP socket with a thread of its own. MINA's is not used: it keeps a session for every stranger that sends anything, cuts
 * datagrams to its buffer without a word, and leaves a thread behind. The channel does not block, so that the interrupt of a
 * thread that is sending does not close it.
 */
public final class UdpSocket implements Datagrams {

    private static final Logger LOG = LoggerFactory.getLogger(UdpSocket.class);
    private static final int LONGEST = 65_536;
    private static final int DATAGRAMS_A_READ = 16;

    /** The system may grant less. */
    private static final int BUFFER_BYTES = 4 << 20;

    private final DatagramChannel channel = DatagramChannel.open();
    private final Selector selector = Selector.open();
    private final Receiver receiver;

    public UdpSocket(InetSocketAddress address, Receiver receiver) throws IOException {
        this.receiver = receiver;
        try {
            channel.setOption(StandardSocketOptions.SO_RCVBUF, BUFFER_BYTES)
                    .setOption(StandardSocketOptions.SO_SNDBUF, BUFFER_BYTES)
                    .bind(address);
            channel.configureBlocking(false).register(selector, SelectionKey.OP_READ);
        } catch (IOException e) {
            close();
            throw e;
        }
        Threads.named("udp").newThread(this::run).start();
    }

    private void run() {
        ByteBuffer buffer = ByteBuffer.allocate(LONGEST);
        while (channel.isOpen()) {
            try {
                selector.select(ready -> {});
                read(buffer);
            } catch (IOException | RuntimeException e) {
                if (channel.isOpen()) {
                    LOG.error("Could not handle a datagram.", e);
                }
            }
        }
    }

    private void read(ByteBuffer buffer) throws IOException {
        for (int i = 0;
                i < DATAGRAMS_A_READ && channel.receive(buffer.clear()) instanceof InetSocketAddress from;
                i++) {
            receiver.received(buffer.array(), buffer.position(), from);
        }
        receiver.endOfRead();
    }

    @Override
    public void send(byte[] bytes, int length, InetSocketAddress to) {
        try {
            channel.send(ByteBuffer.wrap(bytes, 0, length), to);
        } catch (IOException e) {
            LOG.debug("Could not send a datagram.", e);
        }
    }

    /** The port is free once the selector has let go of the channel, as closing it does. */
    @Override
    public void close() {
        try (selector) {
            channel.close();
        } catch (IOException e) {
            LOG.debug("Could not close a UDP socket.", e);
        }
    }
}
