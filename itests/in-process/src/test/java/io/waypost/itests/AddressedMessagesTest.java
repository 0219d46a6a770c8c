package io.waypost.itests;

import static io.waypost.itests.Events.addressOf;
import static io.waypost.itests.Recorder.failureOf;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.waypost.ErrorCode;
import io.waypost.WaypostException;
import io.waypost.bytes.ByteReader;
import io.waypost.client.Gap;
import io.waypost.client.Hub;
import io.waypost.client.Letter;
import io.waypost.client.Listening;
import io.waypost.client.Peer;
import io.waypost.message.Message;
import io.waypost.message.Sender;
import io.waypost.message.Stamp;
import io.waypost.wire.Frames;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class AddressedMessagesTest {

    private static final Message PING =
            Message.builder().attribute("n", 1).text("ping").build();

    @RegisterExtension
    final TestHub hub = new TestHub();

    private Hub echo(String name) {
        Hub client = hub.connect(name);
        client.listen(letter -> letter.reply(letter.message()));
        return client;
    }

    @Test
    void reachesAClientByNameOrAddressInOrderWithTheSenderAndRoute() {
        Hub boiler = hub.connect("boiler");
        Events letters = Events.listening(boiler);
        Hub panel = hub.connect("panel");
        String hubName = hub.status().string("name");

        for (int i = 0; i < 1000; i++) {
            panel.peer(i % 3 == 0 ? addressOf(boiler) : "boiler").send(Message.of("n", i));
        }

        Letter first = letters.nextLetter();
        assertThat(first.sender()).isEqualTo(new Sender(hubName, "admin", "panel", addressOf(panel)));
        assertThat(first.route()).containsExactly(addressOf(panel), hubName, addressOf(boiler));
        assertThat(failureOf(() -> first.reply(PING))).hasMessageContaining("not a request");
        for (int i = 1; i < 1000; i++) {
            assertThat(letters.nextLetter().message().integer("n")).isEqualTo(i);
        }
    }

    @Test
    void aReplyComesBackAlongTheRequestsRoute() {
        Hub boiler = hub.connect("boiler");
        Events letters = Events.listening(boiler);
        CompletableFuture<Message> answer =
                hub.connectBundle("panel").peer("boiler").request(PING);

        Letter request = letters.nextLetter();
        request.reply(Message.ofText("first"));
        request.reply(Message.ofText("second"));
        boiler.flush();

        Stamp stamp = answer.join().stamp().orElseThrow();
        assertThat(answer.join().text()).isEqualTo("first");
        assertThat(stamp.sender().name()).isEqualTo("boiler");
        assertThat(stamp.route())
                .isEqualTo(request.message().stamp().orElseThrow().routeBack());
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 3000, 40_000, 5_000_000})
    void eachOfManyRequestsGetsItsOwnAnswer(int size) {
        echo("echo");
        Peer peer = hub.connect("asker").peer("echo");
        List<Message> asked = IntStream.range(0, Math.min(2000, 40_000_000 / (size + 1)))
                .mapToObj(n ->
                        Message.builder().attribute("n", n).body(new byte[size]).build())
                .toList();

        List<CompletableFuture<Message>> answers =
                asked.stream().map(peer::request).toList();

        assertThat(answers.stream().map(CompletableFuture::join).toList().equals(asked))
                .isTrue();
    }

    @Test
    void whatCannotBeDeliveredComesBackToItsSender() {
        Hub panel = hub.connect("panel");
        Events events = Events.observing(panel);

        panel.peer("nobody").send(PING);

        Events.Returned returned = events.next(Events.Returned.class);
        assertThat(returned.to()).isEqualTo("nobody");
        assertThat(returned.original()).isEqualTo(PING);
        assertThat(returned.cause()).hasMessage("No client is called \"nobody\".");
        assertThat(failureOf(panel::flush).original()).contains(PING);
        for (CompletableFuture<?> call : List.of(
                panel.peer("@gone.1").sendConfirmed(PING), panel.peer("nobody").request(PING))) {
            assertThat(failureOf(call::join).code()).isEqualTo(ErrorCode.UNDELIVERABLE);
            assertThat(failureOf(call::join).original()).contains(PING);
        }
    }

    @Test
    void anAmbiguousNameFailsWithTheAddressesOfThoseThatListen() {
        Hub first = echo("worker");
        Hub deaf = hub.connect("worker");
        Peer worker = hub.connect("panel").peer("worker");
        assertThat(worker.request(PING).join()).isEqualTo(PING);

        Hub second = echo("worker");

        WaypostException failure = failureOf(() -> worker.request(PING).join());
        assertThat(failure.code()).isEqualTo(ErrorCode.AMBIGUOUS);
        assertThat(failure).hasMessageEndingWith(": " + addressOf(first) + " " + addressOf(second));
        assertThat(deaf.peer(addressOf(second)).request(PING).join()).isEqualTo(PING);
    }

    @Test
    void aMessageWaitsForANewClientToListenButNotForOneThatNeverDoes() {
        Hub late = hub.connect("late");
        hub.connect("late");
        Hub panel = hub.connect("panel");
        CompletableFuture<Void> early = panel.peer("late").sendConfirmed(PING);

        assertThat(Events.listening(late).nextLetter().message()).isEqualTo(PING);
        early.join();
        assertThat(failureOf(() -> late.peer("panel").request(PING).join()))
                .hasMessage("\"panel\" is not listening for addressed messages.");
    }

    @Test
    void aRequestFailsAtOnceWhenItsPeerDeclinesThrowsOrLeaves() {
        Hub boiler = hub.connect("boiler");
        Peer peer = hub.connect("panel").peer("boiler");
        Duration day = Duration.ofDays(1);
        boiler.listen(letter -> {
            if (letter.message().text().equals("decline")) {
                letter.decline("Too\nhot.");
            } else if (letter.message().text().equals("throw")) {
                throw new IllegalStateException("a secret");
            }
        });
        assertThat(failureOf(() -> peer.request(Message.ofText("decline"), day).join()))
                .hasMessageEndingWith("declined: Too\\u000ahot.");
        assertThat(failureOf(() -> peer.request(Message.ofText("throw"), day).join()))
                .hasMessageContaining("listener failed")
                .hasMessageNotContaining("secret");

        CompletableFuture<Message> begun = peer.request(PING, day);
        peer.sendConfirmed(PING).join();
        boiler.close("Going for repairs.");

        assertThat(failureOf(begun::join).code()).isEqualTo(ErrorCode.UNDELIVERABLE);
        assertThat(failureOf(begun::join))
                .hasMessageContaining("left before it answered")
                .hasMessageContaining("repairs");
    }

    @Test
    void aListenerThatStopsStillGetsWhatTheHubTookForIt() {
        Semaphore go = new Semaphore(0);
        AtomicInteger heard = new AtomicInteger();
        Listening listening = hub.connect("boiler").listen(letter -> {
            go.acquire();
            heard.incrementAndGet();
        });
        Peer peer = hub.connect("panel").peer("boiler");
        IntStream.range(0, 100).forEach(i -> peer.sendConfirmed(PING).join());

        listening.close();
        go.release(100);

        assertThat(failureOf(() -> peer.sendConfirmed(PING).join())).hasMessageContaining("not listening");
        await().untilAsserted(() -> assertThat(heard).hasValue(100));
    }

    @Test
    void anAskerThatReadsSlowlyIsShedRatherThanHoldUpTheOthers() throws IOException {
        hub.set("maxOutboxBytes", 1 << 20).set("stallSeconds", 1);
        Message large = Message.ofBody(new byte[64 << 10]);
        hub.connect("server").listen(letter -> letter.reply(large));
        RawClient slow = hub.raw("slow");
        for (int i = 1; i <= 3000; i++) {
            int id = i;
            slow.send(Frames.frame(
                    Frames.ASK,
                    out -> PING.writeTo(out.writeVarint(id).writeVarint(600_000).writeText("server"))));
        }
        await().until(() -> hub.connection("server").bool("slowed"));

        CompletableFuture<Message> answer = hub.connect("other").peer("server").request(PING);

        AtomicLong progress = new AtomicLong();
        await().ignoreExceptions().until(() -> {
            if (!answer.isDone()) {
                slow.send(Frames.heartbeat(progress.incrementAndGet()));
            }
            return answer.isDone();
        });
        assertThat(answer.join().bodySize()).isEqualTo(large.bodySize());
        assertThat(hub.status().groups("shed").get(0).string("reason")).contains("held up a sender");
    }

    @Test
    void anAnswersFutureCanBeGivenUpOnCancelledAndChainedOffTheIoThreads() throws Exception {
        Events letters = Events.listening(hub.connect("boiler"));
        Peer peer = hub.connect("panel").peer("boiler");
        CompletableFuture<Message> answer = peer.request(PING);
        CompletableFuture<String> thread =
                answer.thenApply(reply -> Thread.currentThread().getName());

        assertThatThrownBy(() -> answer.get(1, TimeUnit.MILLISECONDS)).isInstanceOf(TimeoutException.class);
        letters.nextLetter().reply(PING);

        assertThat(thread.join()).doesNotStartWith("waypost-io");
        CompletableFuture<Message> unwanted = peer.request(PING, Duration.ofDays(1));
        CompletableFuture.delayedExecutor(20, TimeUnit.MILLISECONDS).execute(() -> unwanted.cancel(true));
        assertThatThrownBy(unwanted::get).isInstanceOf(CancellationException.class);
    }

    @Test
    void aRequestTimesOutAndItsLateReplyHarmsNobody() {
        Hub boiler = hub.connect("boiler");
        Events letters = Events.listening(boiler);

        CompletableFuture<Message> answer = hub.connect("panel").peer("boiler").request(PING, Duration.ofMillis(50));

        assertThat(failureOf(answer::join).code()).isEqualTo(ErrorCode.TIMEOUT);
        await().until(() -> hub.connection("panel").string("lastError").contains("did not answer within 50 ms"));
        letters.nextLetter().reply(PING);
        boiler.flush();
        assertThat(hub.connection("boiler").group("counters").integer("unforwardable"))
                .isEqualTo(1);
    }

    @Test
    void aRequestThatTimedOutDuringAnOutageIsNeverSentAndListeningComesBack() {
        Hub client = hub.connect("self");
        Events letters = Events.listening(client);
        String before = addressOf(client);
        hub.stop();
        await().until(() -> !client.isConnected());

        assertThat(failureOf(() -> client.peer("self")
                        .request(Message.ofText("stale"), Duration.ofMillis(50))
                        .join()))
                .hasMessageEndingWith("The request was never sent.");
        client.peer("self").send(Message.ofText("fresh"));
        hub.start();

        assertThat(letters.next(Gap.class).code()).isEqualTo(ErrorCode.SHUTDOWN);
        assertThat(letters.nextLetter().message().text()).isEqualTo("fresh");
        assertThat(failureOf(() -> client.peer(before).sendConfirmed(PING).join()))
                .hasMessageStartingWith("No client has");
    }

    @Test
    void anAnswerFromBeforeAReconnectionFitsNoLaterRequest() {
        Hub boiler = hub.connect("boiler");
        Events letters = Events.listening(boiler);
        Peer peer = hub.connect("panel").peer("boiler");
        CompletableFuture<Message> first = peer.request(PING);
        Letter old = letters.nextLetter();
        hub.dispatcher.sessions().theOnly("boiler").disconnect(ErrorCode.DISCONNECTED.because("Try again."));
        assertThat(failureOf(first::join)).hasMessageContaining("Try again.");
        letters.next(Gap.class);

        CompletableFuture<Message> second = peer.request(PING);
        Letter current = letters.nextLetter();
        old.reply(Message.ofText("old"));
        current.reply(Message.ofText("current"));

        assertThat(second.join().text()).isEqualTo("current");
    }

    @Test
    void onlyTheAddresseeCanAnswer() throws IOException {
        RawClient boiler = hub.raw("boiler");
        boiler.send(Frames.frame(
                Frames.ACTION,
                out -> Message.of("inbox", 1).writeTo(out.writeVarint(1).writeText("listen"))));
        boiler.expect(Frames.REPLY);
        CompletableFuture<Message> answer = hub.connect("panel").peer("boiler").request(PING);
        ByteReader letter = boiler.expect(Frames.LETTER);
        letter.readVarint();
        long ticket = letter.readLong();

        for (RawClient client : List.of(hub.raw("boiler"), boiler)) {
            Message reply = Message.of("genuine", client == boiler);
            client.send(Frames.frame(
                    Frames.ANSWER, out -> reply.writeTo(out.writeVarint(2).writeLong(ticket))));
            client.expect(Frames.CONFIRM);
        }

        assertThat(answer.join().bool("genuine")).isTrue();
    }

    @Test
    void unansweredRequestsAndOversizedAnswersMeetTheirLimits() {
        hub.set("maxPendingRequests", 2).set("maxAttributes", 1);
        Hub boiler = hub.connect("boiler");
        Events letters = Events.listening(boiler);
        Peer peer = hub.connect("panel").peer("boiler");
        CompletableFuture<Message> first = peer.request(PING);
        peer.request(PING);

        assertThat(failureOf(() -> peer.request(PING).join())).hasMessageContaining("maxPendingRequests");
        letters.nextLetter().reply(Message.of("a", 1, "b", 2));

        assertThat(failureOf(first::join)).hasMessageContaining("maxAttributes");
        assertThat(failureOf(boiler::flush).code()).isEqualTo(ErrorCode.LIMIT);
    }

    @Test
    void aSlowReceiverSlowsItsSenderAndLosesNothing() {
        Semaphore go = new Semaphore(0);
        AtomicLong next = new AtomicLong();
        hub.connect(hub.administrator("slow").listenerBuffer(1 << 20)).listen(letter -> {
            go.acquire();
            next.compareAndSet(letter.message().integer("n"), letter.message().integer("n") + 1);
        });
        Peer peer = hub.connect("fast").peer("slow");
        CompletableFuture<Void> sending = CompletableFuture.runAsync(() -> {
            for (int n = 0; n < 20_000; n++) {
                peer.send(
                        Message.builder().attribute("n", n).body(new byte[8000]).build());
            }
        });

        await().until(() -> hub.connection("fast").bool("slowed"));
        assertThat(sending).isNotDone();
        go.release(20_000);

        await().untilAsserted(() -> assertThat(next).hasValue(20_000));
    }
}
