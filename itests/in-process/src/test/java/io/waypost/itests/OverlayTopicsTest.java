package io.waypost.itests;

import static io.waypost.filter.Filter.where;
import static io.waypost.itests.Recorder.failureOf;
import static io.waypost.itests.Sites.awaitState;
import static io.waypost.itests.Sites.awaitUp;
import static io.waypost.itests.Sites.awaitWants;
import static io.waypost.itests.Sites.route;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.waypost.ErrorCode;
import io.waypost.client.Delivery;
import io.waypost.client.Gap;
import io.waypost.client.Hub;
import io.waypost.client.Subscription;
import io.waypost.filter.Filter;
import io.waypost.filter.Sequence;
import io.waypost.message.Message;
import io.waypost.message.Sender;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import org.junit.jupiter.api.Test;

class OverlayTopicsTest extends ThreeSites {

    private long bytesFromNorth() {
        return Sites.links(north).get(0).integer("bytesSent");
    }

    @Test
    void aPublicationCrossesWithItsSenderAndItsRoute() {
        Hub reader = south.connect("reader");
        Recorder heard = Recorder.on(reader, "plant/+");
        awaitWants(north, south, 1);
        Hub ann = north.connectAs("ann", "ann/panel", "application");

        assertThat(ann.publishConfirmed("plant/boiler", Message.of("celsius", 31.5))
                        .join())
                .isEqualTo(1);

        Delivery delivery = heard.next();
        String address = "@north/" + ann.address().orElseThrow();
        assertThat(delivery.topic()).isEqualTo("plant/boiler");
        assertThat(delivery.message().number("celsius")).isEqualTo(31.5);
        assertThat(delivery.sender()).isEqualTo(new Sender("north", "ann@north", "@north/ann/panel", address));
        assertThat(delivery.message().stamp().orElseThrow().route())
                .containsExactly(
                        address, "north", "hq", "south", reader.address().orElseThrow());
    }

    @Test
    void onlyWhatAFilterWantsCrossesAndOnceForAllBeyondTheLink() {
        Recorder atHq = new Recorder();
        Recorder atSouth = new Recorder();
        hq.connect("reader").subscribe("heat", where("celsius").greaterThan(90), atHq);
        Subscription southern =
                south.connect("reader").subscribe("heat", where("celsius").greaterThan(30), atSouth);
        awaitWants(north, hq, 1);
        awaitWants(north, south, 1);
        Hub sensor = north.connect("sensor");
        long before = bytesFromNorth();

        for (int celsius : new int[] {10, 20, 95, 25, 40}) {
            sensor.publish("heat", Message.of("celsius", celsius).withBody(new byte[20_000]));
        }

        assertThat(atHq.next().message().integer("celsius")).isEqualTo(95);
        assertThat(atSouth.next().message().integer("celsius")).isEqualTo(95);
        assertThat(atSouth.next().message().integer("celsius")).isEqualTo(40);
        assertThat(bytesFromNorth() - before).isBetween(40_000L, 50_000L);
        southern.close();
        awaitWants(north, south, 0);
        assertThat(sensor.publishConfirmed("heat", Message.of("celsius", 40)).join())
                .isZero();
        assertThat(atHq.isEmpty()).isTrue();
    }

    @Test
    void aSequenceJoinsEventsOfSeveralHubsAndASuspendedSubscriptionCounts() {
        Hub reader = south.connect("reader");
        BlockingQueue<List<Delivery>> matches = new LinkedBlockingQueue<>();
        Recorder all = new Recorder();
        reader.subscribe("door", Sequence.of(Filter.parse("step = 1"), Filter.parse("step = 2")), matches::add);
        Subscription paused = reader.subscribe("bell", all);
        Recorder marks = Recorder.on(reader, "mark");
        paused.suspend();
        awaitWants(north, south, 3);
        awaitWants(hq, south, 3);
        Hub first = north.connect("first");

        first.publish("door", Message.of("step", 1));
        first.publish("bell", Message.ofText("skipped"));
        first.publish("mark", Message.EMPTY);
        marks.next();
        hq.connect("second").publish("door", Message.of("step", 2));

        await().until(() -> !matches.isEmpty());
        assertThat(matches.remove())
                .extracting(
                        event -> event.message().stamp().orElseThrow().route().size())
                .containsExactly(5, 4);
        assertThat(paused.resume()).isEqualTo(1);
        first.publish("bell", Message.ofText("heard"));
        assertThat(all.nextText()).isEqualTo("heard");
    }

    @Test
    void whatIsPublishedDuringACutIsCountedForThoseWhoMissedIt() throws IOException {
        Hub reader = south.connect("reader");
        Recorder alarms = Recorder.on(reader, "alarms/#");
        Recorder others = Recorder.on(reader, "others");
        awaitWants(north, south, 2);
        Hub sensor = north.connect("sensor");
        northern.freezeTowardsHub();
        sensor.publishConfirmed("alarms/fire", Message.EMPTY).join();
        northern.sever();
        await().until(() -> sensor.publishConfirmed("others-too", Message.EMPTY).join() == 0
                && route(north, south).integer("backlogBytes") == 0);
        sensor.publish("alarms/flood", Message.EMPTY);
        sensor.publish("alarms/fire", Message.EMPTY);
        sensor.flush();

        northern.mend();
        awaitUp(north, south);
        sensor.publish("alarms/fire", Message.ofText("again"));
        sensor.publish("others", Message.ofText("no gap"));

        Gap gap = alarms.nextGap();
        assertThat(gap.missed()).hasValue(3);
        assertThat(gap.reason()).contains("\"north\"");
        assertThat(alarms.nextText()).isEqualTo("again");
        assertThat(others.nextText()).isEqualTo("no gap");
        assertThat(route(north, south).integer("missed")).isEqualTo(3);
    }

    @Test
    void subscribersHearAtOnceWhenAHubThatHasPublishedIsLost() throws IOException {
        Recorder heard = Recorder.on(south.connect("reader"), "news");
        awaitWants(north, south, 1);
        north.connect("writer").publish("news", Message.EMPTY);
        heard.next();

        northern.sever();

        assertThat(heard.nextGap().reason()).isEqualTo("The hub \"north\" has become unreachable.");
    }

    @Test
    void aLinkThatComesStraightBackLosesAndRepeatsNothing() throws IOException {
        Recorder heard = Recorder.on(south.connect("reader"), "numbers");
        awaitWants(north, south, 1);
        Hub writer = north.connect("writer");

        for (int i = 0; i < 30_000; i++) {
            writer.publish("numbers", Message.of("n", i));
            if (i % 10_000 == 5000) {
                awaitUp(north, south);
                northern.cut();
            }
        }

        for (int i = 0; i < 30_000; i++) {
            assertThat(heard.next().message().integer("n")).isEqualTo(i);
        }
    }

    @Test
    void aRestartedHubLearnsEverythingAndItsLinksComeBack() {
        Recorder heard = Recorder.on(south.connect("reader"), "news");
        south.connect("boiler").listen(letter -> letter.reply(Message.ofText("fine")));
        awaitWants(north, south, 1);

        hq.restart();
        north.restart();

        awaitUp(north, south);
        Hub writer = north.connect("writer");
        writer.publish("news", Message.ofText("back"));
        assertThat(heard.nextGap().code()).isEqualTo(ErrorCode.DISCONNECTED);
        assertThat(heard.nextPastGaps().message().text()).isEqualTo("back");
        assertThat(writer.peers().list("@south/boiler")).hasSize(1);
        assertThat(writer.peer("@south/boiler").request(Message.EMPTY).join().text())
                .isEqualTo("fine");
    }

    @Test
    void subscriptionsCrossAgainAfterTheBrokerOrTheFiltersRestart() {
        Recorder heard = new Recorder();
        south.connect("reader").subscribe("heat", where("celsius").greaterThan(30), heard);
        awaitWants(north, south, 1);
        south.stopBroker();
        awaitWants(north, south, 0);
        south.startBroker();
        south.overlay.setBroker(south.broker);
        awaitWants(north, south, 1);

        north.overlay.unsetFilters(north.filters);
        Hub sensor = north.connect("sensor");
        assertThat(sensor.publishConfirmed("heat", Message.of("celsius", 10)).join())
                .isEqualTo(1);
        north.overlay.setFilters(north.filters);
        assertThat(sensor.publishConfirmed("heat", Message.of("celsius", 20)).join())
                .isZero();
        sensor.publish("heat", Message.of("celsius", 40));

        assertThat(heard.nextPastGaps().message().integer("celsius")).isEqualTo(40);
    }

    @Test
    void aHubWithNoRoomForAnothersWantsSendsItEverything() {
        north.setForOverlay("otherHubsBudgetBytes", 1);
        Recorder heard = Recorder.on(south.connect("reader"), "news");
        await().until(() -> north.problems().stream().anyMatch(problem -> problem.contains("\"south\" says")));

        north.connect("writer").publish("news", Message.ofText("all the same"));

        assertThat(heard.nextText()).isEqualTo("all the same");
    }

    @Test
    void theLargestMessageCrossesAndOneTooLargeForAHubIsReported() throws IOException {
        Recorder heard = Recorder.on(south.connect("reader"), "files");
        south.connect("boiler").listen(letter -> {});
        awaitWants(north, south, 1);
        Hub writer = north.connect("writer");
        writer.publish("files", new byte[16 << 20]);
        assertThat(heard.next().message().bodySize()).isEqualTo(16 << 20);

        hq.set("maxMessageBytes", 100_000);
        northern.cut();
        awaitState(north, south, "up");
        writer.publish("files", new byte[1 << 20]);
        writer.publish("files", new byte[10]);

        Gap gap = heard.nextGap();
        assertThat(gap.missed()).hasValue(1);
        assertThat(gap.reason()).contains("\"hq\" takes messages of at most 100000 bytes");
        assertThat(heard.next().message().bodySize()).isEqualTo(10);
        assertThat(failureOf(() -> writer.peer("@south/boiler")
                                .request(Message.ofBody(new byte[1 << 20]))
                                .join())
                        .code())
                .isEqualTo(ErrorCode.LIMIT);
    }

    @Test
    void messagesWithAnEnvelopeCrossWhole() {
        Recorder heard = Recorder.on(south.connect("reader"), "news");
        awaitWants(north, south, 1);
        Hub writer = north.connect("writer");
        Message message =
                Message.builder().contentType("text/plain").text("hello").build();

        for (int i = 0; i < 50; i++) {
            writer.publish("news", message);
        }

        for (int i = 0; i < 50; i++) {
            assertThat(heard.next().message()).isEqualTo(message);
        }
    }
}
