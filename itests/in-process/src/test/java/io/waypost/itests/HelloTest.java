package io.waypost.itests;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.waypost.client.Hub;
import io.waypost.harness.Distribution;
import io.waypost.hello.Announcement;
import io.waypost.hello.HelloGroup;
import io.waypost.hello.HelloSocket;
import io.waypost.message.Message;
import io.waypost.multicast.internal.Announcer;
import io.waypost.transport.Address;
import java.net.DatagramPacket;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.MulticastSocket;
import java.net.NetworkInterface;
import java.net.ServerSocket;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class HelloTest {

    private static final Duration HOUR = Duration.ofHours(1);

    @RegisterExtension
    final TestHub hub = new TestHub();

    private final HelloGroup group = new HelloGroup(HelloGroup.DEFAULT_ADDRESS, Distribution.freePort(), "", 0);
    private final BlockingQueue<Announcement> heard = new LinkedBlockingQueue<>();

    private HelloSocket hear() {
        return hub.own(HelloSocket.open(group, heard::add, () -> {}));
    }

    private Announcer announce(int intervalSeconds) {
        return hub.own(new Announcer(
                hub.dispatcher.status(), Map.of("port", group.port(), "intervalSeconds", intervalSeconds)));
    }

    private Announcement next() throws InterruptedException {
        return requireNonNull(heard.poll(Recorder.PATIENCE.toSeconds(), TimeUnit.SECONDS));
    }

    @Test
    void announcesAtTheStartWhenAskedAndAfterAChange() throws Exception {
        hub.set("name", "north");
        HelloSocket socket = hear();
        Announcement expected = new Announcement("north", "1.0", List.of(Address.parse(hub.address())));

        hub.dispatcher.extensions().actions.put(announce(0), Map.of());
        assertThat(next()).isEqualTo(expected);
        socket.probe();
        assertThat(next()).isEqualTo(expected);
        hub.connect("a").action("hello").request(Message.EMPTY).join();
        assertThat(next()).isEqualTo(expected);
        hub.set("name", "south");
        assertThat(next().name()).isEqualTo("south");
    }

    @Test
    void announcesAtItsRateWhateverElseIsSentToTheGroup() throws Exception {
        hear();
        announce(1);
        try (MulticastSocket stranger =
                new MulticastSocket(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0))) {
            stranger.setNetworkInterface(NetworkInterface.getByInetAddress(InetAddress.getLoopbackAddress()));
            stranger.setTimeToLive(0);
            for (String junk : List.of("", "WAYP", "WAYP\2", "WAYP\2\0\0", "WAYP\2\177junk", "x".repeat(9000))) {
                byte[] bytes = junk.getBytes(UTF_8);
                stranger.send(
                        new DatagramPacket(bytes, bytes.length, InetAddress.getByName(group.address()), group.port()));
            }
        }

        assertThat(List.of(next(), next(), next()))
                .extracting(Announcement::version)
                .containsOnly("1.0");
    }

    @Test
    void portZeroTurnsItOffAndABadSettingIsNamed() {
        Announcer announcer = announce(0);
        String port = Integer.toString(group.port());
        assertThat(Run.of(hub, "discover", "--port", port).succeeds())
                .contains(hub.status().string("name"), hub.address());

        announcer.configure(Map.of("port", 0, "group", "10.0.0.1"));
        Run.of(hub, "discover", "--port", port, "--timeout", "0.4").fails(4, "No hub announced itself");
        assertThat(announcer.problems()).singleElement().asString().contains("\"10.0.0.1\" is not a multicast address");

        announcer.configure(Map.of("port", port, "networkInterface", "nothing0"));
        assertThat(announcer.problems()).singleElement().asString().contains("nothing0", "no such interface");
    }

    @Test
    void aWaitingClientRedialsItsOwnAddressWhenItHearsItsHubsName() throws Exception {
        Hub client =
                hub.connect(hub.administrator("client").redialPause(HOUR, HOUR).hello(group));
        String name = hub.status().string("name");
        hub.stop();
        await().until(() -> !client.isConnected());

        try (ServerSocket trap = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            hub.start();
            HelloSocket stranger = hear();
            Announcement forged =
                    new Announcement(name, "1.0", List.of(Address.parse("ka:127.0.0.1:" + trap.getLocalPort())));

            await().until(() -> {
                stranger.announce(forged);
                return client.isConnected();
            });

            trap.setSoTimeout(1);
            assertThatThrownBy(trap::accept).isInstanceOf(java.net.SocketTimeoutException.class);
        }
    }
}
