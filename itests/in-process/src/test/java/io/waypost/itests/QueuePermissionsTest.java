package io.waypost.itests;

import static io.waypost.itests.Recorder.failureOf;
import static org.assertj.core.api.Assertions.assertThat;

import io.waypost.ErrorCode;
import io.waypost.WaypostException;
import io.waypost.auth.Rule;
import io.waypost.bytes.ByteReader;
import io.waypost.bytes.ByteWriter;
import io.waypost.client.Hub;
import io.waypost.client.MessageQueue;
import io.waypost.filter.Filter;
import io.waypost.message.Message;
import io.waypost.message.Sender;
import io.waypost.queued.Entry;
import io.waypost.queued.QueueFrames;
import io.waypost.queued.QueueNames;
import io.waypost.queued.QueueSettings;
import io.waypost.wire.Frames;
import java.io.IOException;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class QueuePermissionsTest {

    @RegisterExtension
    final TestHub hub = TestHub.withQueues();

    private Hub userWho(String... mayDo) {
        Stream.of(mayDo).forEach(action -> hub.addRule("allow role " + action));
        return hub.connectAs("ann", "ann", "role");
    }

    private static void assertDenied(Runnable call, String sentence) {
        WaypostException refusal = failureOf(call::run);
        assertThat(refusal.code()).isEqualTo(ErrorCode.DENIED);
        assertThat(refusal).hasMessageContaining(sentence);
    }

    @Test
    void aUserWithNoRuleMayDoNothing() {
        Jobs.put(hub.connect("administrator").queue("jobs"), "a");
        Hub ann = userWho();
        MessageQueue jobs = ann.queue("jobs");

        assertDenied(() -> Jobs.put(jobs, "b"), "may not put to the queue \"jobs\"");
        assertDenied(() -> jobs.take(Duration.ZERO), "may not take from");
        assertDenied(() -> Jobs.bodiesIn(jobs), "may not take from");
        assertDenied(jobs::size, "may not take from");
        assertDenied(() -> jobs.deleteGroup("default"), "may not take from");
        assertDenied(() -> jobs.create(QueueSettings.DEFAULTS), "may not create or change");
        assertDenied(() -> jobs.bind("#"), "may not create or change");
        assertDenied(() -> jobs.unbind("#"), "may not create or change");
        Stream.of(
                        QueueNames.LIST,
                        QueueNames.PURGE,
                        QueueNames.DELETE,
                        QueueNames.REPLAY,
                        QueueNames.MAILBOX_DELETE,
                        QueueNames.MAILBOX_LIST)
                .forEach(action ->
                        assertDenied(ann.action(action).request(Message.of("queue", "jobs"))::join, "may not call"));
    }

    @Test
    void firstUseMakesAQueueOnlyForThoseWhoMayCreateIt() {
        Hub ann = userWho("put #", "take #", "create ${user}/#");

        Jobs.put(ann.queue("ann/own"), "a");

        assertDenied(() -> Jobs.put(ann.queue("typo"), "a"), "There is no queue \"typo\". User \"ann\" may not create");
        assertDenied(() -> ann.queue("typo").take(Duration.ZERO), "There is no queue");
    }

    @Test
    void bindingNeedsTheRightToReadTheTopicsAndImportingItsOwnRule() {
        MessageQueue jobs = userWho("put #", "create #", "subscribe open/#").queue("jobs");
        Entry forged = Entry.of(Message.EMPTY.withStamp(Entry.stampOf(new Sender("hub", "admin", "admin", "@1"), 1)));

        assertDenied(() -> jobs.bind("secret/#"), "may not subscribe to");
        assertDenied(jobs.importAll(List.of(forged))::join, "may not call \"queue-import\"");
    }

    @Test
    void aChangeOfRulesStopsAndRestartsAConsumer() {
        MessageQueue jobs = hub.connect("administrator").queue("jobs");
        jobs.create(QueueSettings.DEFAULTS);
        Jobs worker = Jobs.of(userWho("take jobs").queue("jobs"), 1);

        hub.addRule("deny role take jobs");
        Jobs.put(jobs, "a");
        assertThat(worker.nextGap().code()).isEqualTo(ErrorCode.DENIED);
        assertThat(worker.isEmpty()).isTrue();

        hub.auth.accounts().removeRule(Rule.parse("deny role take jobs"));
        worker.next("a", 1);
    }

    @Test
    void eachLimitRefusesByItsName() {
        hub.setForQueues("maxQueuesPerUser", 1)
                .setForQueues("maxGroupsPerQueue", 1)
                .setForQueues("maxFilterBytes", 20);
        Hub client = hub.connect("client");
        MessageQueue jobs = client.queue("jobs");
        jobs.create(QueueSettings.DEFAULTS, "one");

        assertThat(failureOf(() -> Jobs.put(client.queue("second"), "a"))).hasMessageContaining("maxQueuesPerUser");
        assertThat(failureOf(() -> jobs.take(Duration.ZERO))).hasMessageContaining("maxGroupsPerQueue");
        assertThat(failureOf(() -> jobs.bind("t", Filter.parse("name = '" + "x".repeat(20) + "'"))))
                .hasMessageContaining("maxFilterBytes");
        assertThat(failureOf(() -> jobs.putAll(Collections.nCopies(10_001, Message.EMPTY))))
                .hasMessageContaining("10000 messages");
        hub.setForQueues("maxFilterBytes", 1000).setForQueues("definitionBudgetBytes", 5000);
        assertThat(failureOf(() ->
                        Jobs.bodiesIn(jobs.where(Filter.parse("a contains 'x' or ".repeat(16) + "a contains 'y'")))))
                .hasMessageContaining("16 times");
        assertThat(failureOf(() -> jobs.bind("t"))).hasMessageContaining("definitionBudgetBytes");
        assertThat(userWho("take #").queue("jobs").group("one").take(Duration.ZERO))
                .isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "a/+", "#", "$own", "line\nbreak", " padded"})
    void aBadNameIsRefusedByTheClientAndByTheHub(String name) throws IOException {
        assertThat(failureOf(() -> hub.connect("client").queue(name))).hasMessageContaining("cannot name a queue");
        RawClient raw = hub.raw("raw");

        raw.send(Frames.frame(
                Frames.PUT,
                out -> Message.EMPTY.writeTo(out.writeVarint(1)
                        .writeLong(0)
                        .writeLong(0)
                        .writeVarint(0)
                        .writeByte(0)
                        .writeText(name))));

        ByteReader refusal = raw.expect(Frames.REFUSAL);
        assertThat(refusal.readVarint()).isOne();
        assertThat(Frames.readFailure(refusal).code()).isEqualTo(ErrorCode.INVALID);
    }

    @Test
    void framesThatAreCutOrAlteredHarmOnlyTheirOwnClient() throws IOException {
        MessageQueue jobs = hub.connect("bystander").queue("jobs");
        Jobs.put(jobs, "kept");
        List<byte[]> frames = List.of(
                Frames.frame(
                        Frames.PUT,
                        out -> Message.of("a", 1)
                                .writeSized(out.writeVarint(1)
                                        .writeLong(5)
                                        .writeLong(9)
                                        .writeVarint(2)
                                        .writeByte(6)
                                        .writeText("other")
                                        .writeLong(1)
                                        .writeLong(1)
                                        .writeText("k"))),
                Frames.frame(
                        Frames.CONSUME,
                        out -> out.writeVarint(2)
                                .writeVarint(1)
                                .writeByte(0)
                                .writeText("other")
                                .writeText("g")
                                .writeText("a = 1")
                                .writeLong(1)
                                .writeLong(0)
                                .writeLong(9)),
                Frames.frame(
                        Frames.SETTLE,
                        out -> out.writeVarint(3)
                                .writeVarint(1)
                                .writeByte(QueueFrames.RELEASE)
                                .writeLong(1)
                                .writeLong(0)
                                .writeLong(5)
                                .writeText("why")));
        Random random = new Random(1);

        for (int round = 0; round < 150; round++) {
            try (RawClient raw = hub.raw("fuzzer")) {
                ByteWriter all = new ByteWriter();
                for (int i = 0; i < frames.size(); i++) {
                    byte[] frame = frames.get(i).clone();
                    frame[6 + random.nextInt(frame.length - 6)] ^=
                            (byte) (round % frames.size() == i ? 1 << random.nextInt(8) : 0);
                    all.write(frame);
                }
                raw.send(all.write(Frames.frame(Frames.PING, out -> out.writeVarint(4)))
                        .write(Frames.frame(Frames.WELCOME, out -> {}))
                        .toArray());
                assertThat(Frames.readFailure(raw.expect(Frames.DONE)).code()).isEqualTo(ErrorCode.PROTOCOL);
            }
        }

        assertThat(Jobs.take(jobs).attempt()).isOne();
        assertThat(hub.problems()).isEmpty();
    }
}
