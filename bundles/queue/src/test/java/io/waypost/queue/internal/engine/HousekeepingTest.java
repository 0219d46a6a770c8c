package io.waypost.queue.internal.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.waypost.message.Message;
import io.waypost.queue.Name;
import io.waypost.queued.Entry;
import io.waypost.queued.QueueSettings;
import io.waypost.store.Changes;
import io.waypost.store.StoreFolder;
import io.waypost.time.Ticker;
import io.waypost.wire.Excerpt;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class HousekeepingTest {

    @TempDir
    Path folder;

    private Bench bench;

    @BeforeEach
    void open() {
        bench = new Bench(new StoreFolder(folder.resolve("store")));
    }

    @AfterEach
    void close() {
        bench.close();
    }

    private int put(Name name, Put.Serial serial, String key, long number) {
        int stored = bench.queues.intake.put(
                new Put(name, Bench.CALLER, serial, key, List.of(bench.entry(number, 10, Entry.UNSET, Entry.UNSET))));
        bench.commit();
        return stored;
    }

    private void tickFor(Duration time) {
        IntStream.range(0, Ticker.ticks(time)).forEach(each -> bench.tick());
    }

    private List<Long> numbersIn(Name name, String group) {
        return bench.browse(name, group).stream().map(Bench::numberOf).toList();
    }

    @Test
    void aRepeatedPutIsStoredOnceAndOneThatWasRefusedIsNotConfirmed() {
        for (long sequence : List.of(1L, 3L, 5000L, 5002L)) {
            put(Bench.QUEUE, new Put.Serial(7, sequence, Math.max(1, sequence - 100)), "", sequence);
        }
        bench.reload();

        assertThat(put(Bench.QUEUE, new Put.Serial(7, 5000, 4900), "", 5000)).isOne();
        assertThatThrownBy(() -> put(Bench.QUEUE, new Put.Serial(7, 5001, 4901), "", 5001))
                .hasMessageContaining("It has not been stored");
        put(Bench.QUEUE, new Put.Serial(8, 5000, 4900), "", 9);
        assertThat(numbersIn(Bench.QUEUE, "")).containsExactly(1L, 3L, 5000L, 5002L, 9L);
    }

    @Test
    void keysAndProducersLapseAndAreSweptAway() {
        put(Bench.QUEUE, new Put.Serial(7, 1, 1), "once", 1);
        bench.millis += Duration.ofHours(23).toMillis();
        tickFor(Duration.ofMinutes(2));
        assertThat(put(Bench.QUEUE, Put.Serial.NONE, "once", 2)).isZero();

        bench.millis += Duration.ofHours(2).toMillis();
        bench.tick();
        assertThat(put(Bench.QUEUE, Put.Serial.NONE, "once", 3)).isOne();
        assertThat(bench.kindsOfKey()).contains('k', 'p');

        bench.millis += Duration.ofDays(7).toMillis();
        tickFor(Duration.ofMinutes(11));
        assertThat(bench.kindsOfKey()).doesNotContain('k', 'p');
    }

    @Test
    void aMailboxIsForgottenOnlyWhenItHasNeitherEntriesNorKeys() {
        Name empty = Name.mailbox("ann/empty");
        put(empty, Put.Serial.NONE, "", 1);
        put(Name.mailbox("ann"), Put.Serial.NONE, "", 2);
        put(Name.mailbox("ann/keyed"), Put.Serial.NONE, "key", 3);
        bench.queues.management.purge(Name.mailbox("ann/keyed"));
        bench.queues.management.purge(empty);
        bench.commit();

        tickFor(Duration.ofMinutes(3));
        bench.reload();

        assertThat(bench.queues.reports.names(true, Excerpt.WHOLE))
                .containsExactly(Name.mailbox("ann"), Name.mailbox("ann/keyed"));
    }

    @Test
    void mendingDropsWhatIsLostAndRepeatsWhatIsInDoubt() {
        bench.queues.management.create(Bench.QUEUE, Bench.CALLER, QueueSettings.DEFAULTS, List.of("a"));
        LongStream.range(0, 5).forEach(number -> put(Bench.QUEUE, Put.Serial.NONE, "", number));
        bench.queues.management.create(Name.queue("nameless"), Bench.CALLER, QueueSettings.DEFAULTS, List.of("b"));
        put(Name.queue("nameless"), Put.Serial.NONE, "", 9);
        long id = bench.queues.catalog.require(Bench.QUEUE).id;
        long nameless = bench.queues.catalog.require(Name.queue("nameless")).id;
        Changes harm = new Changes();
        harm.delete(Keys.PAGE.of(id, 2));
        harm.delete(Keys.COUNTS.of(id));
        harm.put(
                Keys.OFFSETS.of(id, 0, 0),
                BitSet.valueOf(LongStream.range(0, 16)
                                .map(word -> word == 0 ? ~1L : -1L)
                                .toArray())
                        .toByteArray());
        harm.delete(Keys.DEFINITION.of(nameless));
        // A queue of that name which had been deleted.
        harm.put(Keys.DEFINITION.of(id - 1), bench.disk.get(Keys.DEFINITION.of(id)));
        bench.disk.write(harm);
        List<String> remarks = new ArrayList<>();

        new Mending(bench.disk, remarks::add).run();
        bench.reload();
        put(Bench.QUEUE, Put.Serial.NONE, "", 5);

        assertThat(remarks).contains("The queue \"jobs\" has lost up to 1, and has 4.");
        assertThat(Message.of(bench.queues.reports.describe(Name.mailbox("admin/salvaged-" + nameless)))
                        .groups("groups"))
                .isEmpty();
        assertThat(bench.queues.reports.names(false, Excerpt.WHOLE)).containsExactly(Bench.QUEUE);
        assertThat(numbersIn(Bench.QUEUE, "a")).containsExactly(0L, 1L, 3L, 4L, 5L);
        assertThat(numbersIn(Name.mailbox("admin/salvaged-" + nameless), "")).containsExactly(9L);
    }

    @Test
    void aRepeatedPutWhoseKeyHadBeenSeenSaysSoAgain() {
        put(Bench.QUEUE, new Put.Serial(7, 1, 1), "once", 1);

        assertThat(Stream.generate(() -> put(Bench.QUEUE, new Put.Serial(7, 2, 1), "once", 2))
                        .limit(2))
                .containsExactly(0, 0);
    }

    @Test
    void aLargeMessageThatExpiresForManyGroupsIsBuriedOverSeveralRounds() {
        bench.queues.management.create(Bench.QUEUE, Bench.CALLER, QueueSettings.DEFAULTS, List.of("a", "b", "c", "d"));
        bench.queues.intake.put(new Put(
                Bench.QUEUE,
                Bench.CALLER,
                Put.Serial.NONE,
                "",
                List.of(bench.entry(1, 5 << 20, Entry.UNSET, ++bench.millis))));
        bench.queues.catalog.require(Bench.QUEUE).group("a").orElseThrow().pass(0);
        bench.commit();

        bench.queues.tick();
        bench.queues.commit();
        assertThat(bench.queues.reports.size(Bench.DEAD)).isOne();

        bench.tick();
        assertThat(bench.browse(Bench.DEAD, ""))
                .extracting(letter -> letter.deadLetter().group())
                .containsExactly("b", "c", "d");
        assertThat(bench.queues.reports.size(Bench.QUEUE)).isZero();
    }
}
