package io.waypost.hello;

import io.waypost.ErrorCode;
import io.waypost.WaypostException;
import io.waypost.bytes.ByteReader;
import io.waypost.bytes.ByteWriter;
import io.waypost.message.Message;
import io.waypost.message.MessageLimits;
import io.waypost.time.Threads;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.Inet4Address;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.NetworkInterface;
import java.net.StandardProtocolFamily;
import java.net.StandardSocketOptions;
import java.nio.ByteBuffer;
import java.nio.channels.DatagramChannel;
import java.util.function.Consumer;

/**
 * A member of a {@link HelloGroup}, with a thread that hears it. Everything goes to the group and nothing to a sender, so
 * a forged probe cannot aim a hub at anyone. Any thread may call it.
 *
 * <pre>
 * datagram = "WAYP"  1                  a probe
 *          | "WAYP"  2  message         an announcement
 * </pre>
 */
public final class HelloSocket implements AutoCloseable {

    private static final int MAGIC = 0x57415950;
    private static final int PROBE = 1;
    private static final int ANNOUNCEMENT = 2;
    private static final MessageLimits LIMITS = new MessageLimits(8192, 64, 4);

    private final DatagramChannel channel;
    private final InetSocketAddress group;

    private HelloSocket(DatagramChannel channel, InetSocketAddress group) {
        this.channel = channel;
        this.group = group;
    }

    /** Joins the group. The callbacks run on the socket's thread, for its own datagrams too. */
    public static HelloSocket open(HelloGroup settings, Consumer<Announcement> announcements, Runnable probes) {
        try {
            HelloSocket socket = join(settings);
            Threads.named("hello")
                    .newThread(() -> socket.hear(announcements, probes))
                    .start();
            return socket;
        } catch (IOException | UnsupportedOperationException e) {
            throw ErrorCode.CONFIGURATION.because(
                    "Cannot use the multicast group %s: %s.".formatted(settings, WaypostException.describe(e)), e);
        }
    }

    private static HelloSocket join(HelloGroup settings) throws IOException {
        InetAddress address = HelloGroup.parse(settings.address());
        NetworkInterface network = settings.networkInterface();
        InetSocketAddress group = new InetSocketAddress(address, settings.port());
        DatagramChannel channel = DatagramChannel.open(
                address instanceof Inet4Address ? StandardProtocolFamily.INET : StandardProtocolFamily.INET6);
        try {
            // Bound to the group and not to every address, it takes no datagram that is aimed at this machine.
            channel.setOption(StandardSocketOptions.SO_REUSEADDR, true)
                    .setOption(StandardSocketOptions.IP_MULTICAST_IF, network)
                    .setOption(StandardSocketOptions.IP_MULTICAST_TTL, settings.ttl())
                    .bind(group)
                    .join(address, network);
            return new HelloSocket(channel, group);
        } catch (IOException e) {
            channel.close();
            throw e;
        }
    }

    private void hear(Consumer<Announcement> announcements, Runnable probes) {
        ByteBuffer buffer = ByteBuffer.allocate(LIMITS.bytes());
        while (channel.isOpen()) {
            try {
                channel.receive(buffer.clear());
                ByteReader datagram = new ByteReader().wrap(buffer.array(), 0, buffer.position());
                int kind = datagram.readInt() == MAGIC ? datagram.readByte() : 0;
                if (kind == PROBE) {
                    probes.run();
                } else if (kind == ANNOUNCEMENT) {
                    announcements.accept(Announcement.of(Message.read(datagram, LIMITS)));
                }
            } catch (IOException | WaypostException ignored) {
                // Either the socket has been closed, or someone else's datagram was malformed.
            }
        }
    }

    /** Asks every hub that hears it to announce itself. */
    public void probe() {
        send(new ByteWriter().writeInt(MAGIC).writeByte(PROBE));
    }

    public void announce(Announcement announcement) {
        ByteWriter datagram = new ByteWriter().writeInt(MAGIC).writeByte(ANNOUNCEMENT);
        announcement.toMessage().writeTo(datagram);
        send(datagram);
    }

    private void send(ByteWriter datagram) {
        try {
            channel.send(ByteBuffer.wrap(datagram.toArray()), group);
        } catch (IOException e) {
            throw ErrorCode.CONFIGURATION.because(
                    "Cannot send to the multicast group: %s.".formatted(WaypostException.describe(e)), e);
        }
    }

    @Override
    public void close() {
        try {
            channel.close();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
