package io.waypost.itests;

import static io.waypost.itests.Recorder.failureOf;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.waypost.ErrorCode;
import io.waypost.WaypostException;
import io.waypost.bytes.ByteReader;
import io.waypost.client.Delivery;
import io.waypost.client.Gap;
import io.waypost.client.Hub;
import io.waypost.client.Letter;
import io.waypost.client.Observer;
import io.waypost.client.Subscription;
import io.waypost.dispatcher.FrameHandler;
import io.waypost.dispatcher.Request;
import io.waypost.dispatcher.Session;
import io.waypost.dispatcher.SessionListener;
import io.waypost.harness.Distribution;
import io.waypost.message.Message;
import io.waypost.transport.Address;
import io.waypost.wire.Frames;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.nio.ByteBuffer;
import java.nio.channels.DatagramChannel;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TransportsTest {

    private static final int MARKED = 1000;

    @RegisterExtension
    final TestHub hub = new TestHub();

    private String listen(String listener) {
        hub.set("listeners", hub.address() + ", " + listener);
        return hub.status().list("listeners", String.class).get(1);
    }

    private Hub connect(String name, String address) {
        return hub.own(hub.administrator(name).connect(address));
    }

    private DatagramRelay relay() throws IOException {
        return hub.own(new DatagramRelay(listen("udp:127.0.0.1:0")));
    }

    @ParameterizedTest
    @ValueSource(strings = {"ka:127.0.0.1:0:3", "tcp:127.0.0.1:0", "udp:127.0.0.1:0:2", "ka:[::1]:0", "udp:[::1]:0"})
    void eachKindOfListenerCarriesEveryMessageInOrder(String listener) {
        assumeTrue(!listener.contains("[") || hasIpv6(), "This machine has no IPv6 loopback.");
        String address = listen(listener);
        Hub reader = connect("reader", address);
        Recorder heard = Recorder.on(reader, "numbers");
        reader.listen(letter -> letter.reply(letter.message()));
        Hub writer = connect("writer", address);

        for (int n = 0; n < 20_000; n++) {
            Message message = Message.of("n", n).withBody(new byte[n % 500 == 0 ? 50_000 : n % 200]);
            if (n % 1000 == 1) {
                writer.publishConfirmed("numbers", message);
            } else {
                writer.publish("numbers", message);
            }
        }
        writer.flush();

        for (int n = 0; n < 20_000; n++) {
            Delivery next = heard.next();
            assertThat(next.message().integer("n")).isEqualTo(n);
            assertThat(next.sender().name()).isEqualTo("writer");
        }
        assertThat(writer.peer("reader")
                        .request(Message.ofBody(new byte[200_000]))
                        .join()
                        .bodySize())
                .isEqualTo(200_000);
        assertThat(hub.connection("reader").string("from")).startsWith(listener.substring(0, 3));
    }

    private static boolean hasIpv6() {
        try (ServerSocket probe = new ServerSocket(0, 1, InetAddress.getByName("::1"))) {
            return probe.isBound();
        } catch (IOException e) {
            return false;
        }
    }

    @Test
    void aListenerHasTheThreadsThatItsAddressAsksFor() {
        String address = listen("ka:127.0.0.1:0:4");
        Set<Thread> readers = ConcurrentHashMap.newKeySet();
        hub.dispatcher.extensions().add(new FrameHandler() {
            @Override
            public Set<Integer> frameTypes() {
                return Set.of(Frames.PUBLISH);
            }

            @Override
            public boolean handle(Request request, int type, ByteReader frame) {
                readers.add(Thread.currentThread());
                request.confirm(0);
                return true;
            }
        });

        // MINA picks a thread by a number that it counts over all connections of the JVM.
        for (int i = 0; i < 40 && readers.size() < 2; i++) {
            connect("client", address).publishConfirmed("a", Message.EMPTY).join();
        }

        assertThat(readers).hasSizeBetween(2, 4);
    }

    @Test
    void aTcpClientLeavesWhenIdleAndComesBackWithoutLossOrFuss() {
        Recorder heard = Recorder.on(hub.connect("reader"), "numbers");
        Hub sensor = connect("sensor", listen("tcp:127.0.0.1:0"));
        List<WaypostException> troubles = new CopyOnWriteArrayList<>();
        sensor.observe(new Observer() {
            @Override
            public void disconnected(WaypostException cause) {
                troubles.add(cause);
            }

            @Override
            public void sendFailed(WaypostException cause) {
                troubles.add(cause);
            }
        });

        for (int n = 0; n < 300; n++) {
            if (n % 100 == 0) {
                await().until(() -> !sensor.isConnected() && hub.status().integer("clients") == 1);
            }
            sensor.publish("numbers", Message.of("n", n));
            assertThat(heard.next().message().integer("n")).isEqualTo(n);
        }
        await().until(() -> !sensor.isConnected());
        CompletableFuture<Integer> last = sensor.publishConfirmed("numbers", Message.EMPTY);
        sensor.close();

        assertThat(last.join()).isEqualTo(1);
        assertThat(troubles).isEmpty();
    }

    @Test
    void largeRequestsAndAnswersPassAUdpConnectionBetweenItsDatagrams() {
        String address = listen("udp:127.0.0.1:0");
        connect("echo", address).listen(letter -> letter.reply(letter.message()));
        Hub asker = connect("asker", address);
        Recorder heard = Recorder.on(asker, "news");
        Random random = new Random(1);

        for (int size : new int[] {64_900, 64_990, 65_000, 65_010, 200_000, 5_000_000}) {
            byte[] body = new byte[size];
            random.nextBytes(body);
            asker.publish("news", Message.of("size", size));
            assertThat(asker.peer("echo").request(Message.ofBody(body)).join().body())
                    .isEqualTo(body);
            assertThat(heard.next().message().integer("size")).isEqualTo(size);
        }
    }

    @Test
    void aTcpClientStaysWhileItHasASubscriptionOrAwaitsAnAnswer() {
        String address = listen("tcp:127.0.0.1:0");
        BlockingQueue<Letter> letters = new LinkedBlockingQueue<>();
        hub.connect("slow").listen(letters::add);
        Hub subscriber = connect("subscriber", address);
        Subscription subscription = subscriber.subscribe("news", delivery -> {});
        Hub asker = connect("asker", address);
        CompletableFuture<Message> answer = asker.peer("slow").request(Message.EMPTY);
        Hub idle = connect("idle", address);

        await().until(() -> !idle.isConnected());
        idle.flush();
        await().until(() -> !idle.isConnected());

        assertThat(List.of(subscriber, asker)).allMatch(Hub::isConnected);
        letters.remove().reply(Message.ofText("at last"));
        assertThat(answer.join().text()).isEqualTo("at last");
        subscription.close();
        await().until(() -> !subscriber.isConnected() && !asker.isConnected());
    }

    @Test
    void liveMessagesTravelInDatagramsThatNobodyOnTheWayCanRead() throws IOException {
        DatagramRelay relay = relay();
        Hub client = connect("client", relay.address());
        Recorder heard = Recorder.on(client, "secret");

        client.publish("secret", Message.ofText("open sesame ".repeat(100)));

        assertThat(heard.nextText()).startsWith("open sesame");
        for (List<byte[]> way : List.of(relay.fromClient, relay.fromHub)) {
            assertThat(way)
                    .anyMatch(datagram -> datagram.length > MARKED)
                    .noneMatch(datagram -> new String(datagram, UTF_8).contains("sesame"));
        }
    }

    @Test
    void aReceiverIsToldHowManyItLostAndWhere() throws IOException {
        DatagramRelay relay = relay();
        Recorder heard = Recorder.on(connect("reader", relay.address()), "news");
        relay.losesTowardsClient = length -> length > MARKED;
        Hub writer = hub.connect("writer");

        writer.publishConfirmed("news", Message.ofBody(new byte[2 * MARKED])).join();
        writer.publishConfirmed("news", Message.ofText("after")).join();
        writer.publishConfirmed("news", Message.ofBody(new byte[2 * MARKED])).join();

        assertThat(heard.nextGap().missed()).hasValue(1);
        assertThat(heard.nextText()).isEqualTo("after");
        assertThat(heard.nextGap().missed()).hasValue(1);
        await().until(() -> hub.connection("reader").group("counters").integer("sentDropped") == 2);
    }

    @Test
    void aSenderIsToldOfItsLossesAndKeepsItsCredit() throws IOException {
        DatagramRelay relay = relay();
        Recorder heard = Recorder.on(hub.connect("reader"), "news");
        Hub writer = connect("writer", relay.address());
        relay.losesTowardsHub = length -> length > MARKED;

        for (int i = 0; i < 100; i++) {
            writer.publish("news", new byte[40_000]);
            writer.publish("news", Message.of("n", i));
        }

        assertThat(failureOf(writer::flush)).hasMessageContaining("lost in datagrams");
        assertThat(Stream.generate(heard::next)
                        .limit(100)
                        .map(delivery -> delivery.message().integer("n")))
                .isSorted()
                .hasSize(100);
        assertThat(hub.connection("writer").group("counters").integer("messagesReceived"))
                .isGreaterThanOrEqualTo(100);
        assertThat(hub.connection("writer").group("counters").integer("receivedDropped"))
                .isEqualTo(100);
    }

    @Test
    void replaysForgeriesAndStrangersGetNoAnswerAndChangeNothing() throws IOException {
        DatagramRelay relay = relay();
        Hub client = connect("client", relay.address());
        Recorder heard = Recorder.on(client, "news");
        client.publish("news", Message.ofText("once"));
        heard.next();
        InetSocketAddress target = Address.parse(
                        hub.status().list("listeners", String.class).get(1))
                .resolve();

        try (DatagramChannel stranger =
                DatagramChannel.open().bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0))) {
            stranger.configureBlocking(false);
            for (byte[] seen : relay.fromClient) {
                byte[] forged = seen.clone();
                forged[Long.BYTES + 1]++;
                for (byte[] datagram : List.of(seen, forged, Arrays.copyOf(seen, 20), new byte[100], new byte[1])) {
                    stranger.send(ByteBuffer.wrap(datagram), target);
                }
            }
            client.publish("news", Message.ofText("next"));

            assertThat(heard.nextText()).isEqualTo("next");
            assertThat(stranger.receive(ByteBuffer.allocate(100))).isNull();
        }
    }

    @Test
    void anAddressThatDoesNotEchoTheChallengeIsSentNothingElse() throws IOException {
        DatagramRelay relay = relay();
        relay.losesTowardsClient = length -> true;

        assertThat(failureOf(() -> hub.administrator("client")
                        .timeout(Duration.ofSeconds(2))
                        .connect(relay.address())))
                .hasMessageContaining("No datagram got through");

        assertThat(relay.fromHub)
                .isNotEmpty()
                .hasSizeLessThanOrEqualTo(relay.fromClient.size())
                .allMatch(challenge -> challenge.length == relay.fromClient.get(0).length);
    }

    @Test
    void aClientWhoseAddressChangesIsFoundAgain() throws IOException {
        DatagramRelay relay = relay();
        Recorder heard = Recorder.on(connect("reader", relay.address()), "news");
        Hub writer = hub.connect("writer");
        int before = relay.fromHub.size();

        relay.moveToAnotherPort();

        await().until(() -> {
            writer.publishConfirmed("news", Message.ofBody(new byte[MARKED])).join();
            return relay.fromHub.stream().skip(before).anyMatch(datagram -> datagram.length > MARKED);
        });
        assertThat(heard.nextPastGaps().message().bodySize()).isEqualTo(MARKED);
    }

    @Test
    void aMessageTooLargeForADatagramIsRefusedToASenderAndReportedToAReceiver() {
        Hub client = connect("client", listen("udp:127.0.0.1:0"));
        Recorder heard = Recorder.on(client, "a");
        Hub writer = hub.connect("writer");

        assertThat(failureOf(() -> client.publish("a", new byte[60_000]))).hasMessageContaining("to fit a datagram");
        assertThat(failureOf(() -> client.peer("writer").send(Message.ofBody(new byte[60_000])))
                        .code())
                .isEqualTo(ErrorCode.LIMIT);
        client.publish("a", new byte[59_990]);
        assertThat(heard.next().message().bodySize()).isEqualTo(59_990);
        writer.publish("a", new byte[70_000]);
        writer.publish("a", Message.ofText("small"));

        Gap gap = heard.nextGap();
        assertThat(gap.code()).isEqualTo(ErrorCode.LIMIT);
        assertThat(gap.missed()).hasValue(1);
        assertThat(heard.nextText()).isEqualTo("small");
    }

    @Test
    void aUdpClientThatIsBehindWithItsReadingAndItsSendingIsNotTakenForDead() throws InterruptedException {
        hub.set("heartbeatSeconds", 1).set("stallSeconds", 600);
        Hub client = hub.own(hub.administrator("client").listenerBuffer(4096).connect(listen("udp:127.0.0.1:0")));
        CountDownLatch released = new CountDownLatch(1);
        client.subscribe("flood", delivery -> released.await());
        Hub writer = hub.connect("writer");
        IntStream.range(0, 20).forEach(i -> writer.publish("flood", new byte[50_000]));
        await().until(() -> hub.connection("client").integer("outboxBytes") > 0);
        String address = client.address().orElseThrow();

        try {
            IntStream.range(0, 60).forEach(i -> client.publish("other", new byte[2000]));
            await().during(Duration.ofSeconds(5))
                    .until(() -> hub.connection("client").string("address").equals(address));
        } finally {
            released.countDown();
        }
    }

    @Test
    void aUdpClientReconnectsAndItsFarewellArrives() {
        String address = listen("udp:127.0.0.1:" + Distribution.freePort());
        Hub client = connect("client", address);
        Recorder heard = Recorder.on(client, "news");
        hub.restart();
        heard.nextGap();
        CompletableFuture<String> farewell = new CompletableFuture<>();
        hub.dispatcher.extensions().events.add(new SessionListener() {
            @Override
            public void closed(Session session, WaypostException reason) {
                farewell.complete(reason.getMessage());
            }
        });

        client.publish("news", Message.ofText("again"));
        assertThat(heard.nextText()).isEqualTo("again");
        client.close("Going home.");

        assertThat(farewell.join()).contains("Going home.");
    }
}
