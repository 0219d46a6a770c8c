package io.waypost.itests;

import static io.waypost.itests.Recorder.failureOf;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.waypost.client.Hub;
import io.waypost.client.MessageQueue;
import io.waypost.message.Message;
import io.waypost.queued.QueueSettings;
import io.waypost.store.StoreFailure;
import io.waypost.wire.Frames;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class DurabilityTest {

    @RegisterExtension
    final TestHub hub = TestHub.withQueues();

    private final AtomicInteger syncs = new AtomicInteger();
    private final AtomicBoolean failNext = new AtomicBoolean();
    private volatile CompletableFuture<Void> gate = CompletableFuture.completedFuture(null);
    private Hub client;
    private MessageQueue jobs;

    @BeforeEach
    void connect() {
        hub.stopQueues();
        hub.storeWrapper = real -> new WatchedStore(real, this::passGate);
        hub.startQueues();
        client = hub.connect("client");
        jobs = client.queue("jobs");
        jobs.create(QueueSettings.DEFAULTS);
    }

    @AfterEach
    void openGate() {
        gate.complete(null);
    }

    private void passGate() {
        syncs.incrementAndGet();
        gate.join();
        if (failNext.getAndSet(false)) {
            throw new StoreFailure("The disk has failed.");
        }
    }

    private void shutGate() {
        gate = new CompletableFuture<>();
        syncs.set(0);
    }

    @Test
    void nothingIsConfirmedOrDeliveredBeforeItsSyncAndAllWhoWaitShareTheNext() {
        jobs.bind("t");
        Jobs worker = Jobs.of(hub.connect("worker").queue("jobs"), 100);
        Recorder live = Recorder.on(hub.connect("live"), "marker");
        List<Hub> others = Stream.generate(() -> hub.connect("other")).limit(5).toList();
        shutGate();
        List<CompletableFuture<?>> waiting = new ArrayList<>(List.of(jobs.put(Message.ofText("first"))));
        await().until(() -> syncs.get() == 1);

        for (Hub other : others) {
            waiting.add(other.queue("jobs").put(Message.ofText("put")));
            waiting.add(other.mailbox("admin").tell(Message.ofText("told")));
            waiting.add(other.publishConfirmed("t", Message.ofText("published")));
            // Live traffic goes on, and its answer would have followed the others.
            other.publishConfirmed("marker", Message.EMPTY).join();
            live.next();
        }
        waiting.add(CompletableFuture.runAsync(client::flush, task -> new Thread(task).start()));
        assertThat(waiting).noneMatch(CompletableFuture::isDone);
        assertThat(worker.isEmpty()).isTrue();

        gate.complete(null);
        waiting.forEach(CompletableFuture::join);
        assertThat(syncs).hasValue(2);
        assertThat(worker.finish(11)).startsWith("first");
    }

    @Test
    void aStalledDiskHoldsProducersBackWithinTheirCredit() {
        shutGate();
        Message large = Message.ofBody(new byte[100_000]);
        Thread producer = new Thread(() -> IntStream.range(0, 400).forEach(each -> jobs.put(large)));
        producer.start();

        await().until(() ->
                hub.status().integer("bufferedBytes") > 1_000_000 && producer.getState() == Thread.State.WAITING);
        assertThat(hub.status().integer("bufferedBytes")).isLessThan(5_000_000);

        gate.complete(null);
        await().until(() -> jobs.size() == 400);
    }

    @Test
    void putsWhoseAnswersAreLostAreSentAgainAndStoredOnceInOrder() throws IOException {
        Relay relay = hub.own(new Relay(hub.address()));
        Hub far = hub.own(hub.administrator("far").connect(relay.address()));
        List<CompletableFuture<Boolean>> puts = new ArrayList<>();
        Consumer<List<String>> send =
                bodies -> bodies.forEach(body -> puts.add(far.queue("jobs").put(Message.ofText(body))));
        relay.freezeTowardsClient();
        send.accept(Jobs.numbers(300).subList(0, 100));
        await().until(() -> jobs.size() == 100);
        relay.freezeTowardsHub();
        send.accept(Jobs.numbers(300).subList(100, 200));

        relay.cut();
        relay.thaw();
        send.accept(Jobs.numbers(300).subList(200, 300));
        far.flush();

        assertThat(puts).allMatch(CompletableFuture::join);
        assertThat(Jobs.bodiesIn(jobs)).isEqualTo(Jobs.numbers(300));
    }

    @Test
    void aPutThatTimesOutWhileTheHubIsAwayIsNeverSent() {
        Hub impatient = hub.own(
                hub.administrator("impatient").timeout(Duration.ofSeconds(1)).connect(hub.address()));
        hub.stop();
        await().until(() -> !impatient.isConnected());

        assertThat(failureOf(impatient.queue("jobs").put(Message.ofText("given up"))::join))
                .hasMessageContaining("never sent");
        hub.start();
        await().until(impatient::isConnected);
        Jobs.put(impatient.queue("jobs"), "later");

        assertThat(Jobs.bodiesIn(impatient.queue("jobs"))).containsExactly("later");
    }

    @Test
    void aFailedWriteIsRefusedAndTheQueuesCarryOnFromWhatIsStored() {
        MessageQueue memory = client.queue("memory");
        memory.create(QueueSettings.DEFAULTS.inMemory());
        Jobs.put(memory, "kept");
        Jobs worker = Jobs.of(jobs, 5);
        failNext.set(true);

        assertThat(failureOf(() -> Jobs.put(jobs, "refused"))).hasMessageContaining("The disk has failed");
        Jobs.put(jobs, "accepted");

        worker.next("accepted", 1);
        assertThat(Jobs.bodiesIn(memory)).containsExactly("kept");
    }

    @Test
    void onlyTheMessageThatADeadConsumerHadBegunCountsAsAFailure() throws IOException {
        jobs.create(QueueSettings.DEFAULTS.maxAttempts(1));
        Jobs.put(jobs, "poison", "b", "c");
        RawClient raw = hub.raw("crashing");
        raw.send(Frames.frame(
                Frames.CONSUME,
                out -> out.writeVarint(1)
                        .writeVarint(1)
                        .writeByte(0)
                        .writeText("jobs")
                        .writeText("default")
                        .writeText("")
                        .writeLong(0)
                        .writeLong(0)
                        .writeLong(3)));
        raw.expect(Frames.JOBS);

        raw.close();

        Jobs next = Jobs.of(jobs, 3);
        next.next("b", 2);
        next.next("c", 2);
        assertThat(Jobs.bodiesIn(jobs.deadLetters())).containsExactly("poison");
    }
}
