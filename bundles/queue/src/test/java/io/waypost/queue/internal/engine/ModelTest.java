package io.waypost.queue.internal.engine;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.waypost.WaypostException;
import io.waypost.queued.Entry;
import io.waypost.queued.QueueFrames;
import io.waypost.queued.QueueSettings;
import io.waypost.store.StoreFolder;
import io.waypost.time.Ticker;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Does random things to the engine and to the {@link Reference}, and compares every delivery and all that is kept. */
class ModelTest {

    private static final int STEPS = 1500;
    private static final List<String> GROUPS = List.of("a", "b", "c");

    private record Offer(Worker worker, long number, long offset, int attempt, Entry entry) {}

    private record Lease(Worker worker, long number, long offset, Reference.Debt debt, int attempt) {}

    /** Takes the messages whose numbers divide by its divisor. */
    private final class Worker implements Recipient {

        final String group = pick(GROUPS);
        final int divisor = 1 + random.nextInt(3);
        final Map<Long, Lease> leases = new TreeMap<>();
        long sent;
        long limit = random.nextInt(5);

        boolean wants(long number) {
            return number % divisor == 0;
        }

        @Override
        public boolean isOpen() {
            return true;
        }

        @Override
        public boolean hasRoom() {
            return true;
        }

        @Override
        public boolean isPermitted() {
            return true;
        }

        @Override
        public void offer(long number, long offset, int attempt, Entry entry) {
            offers.add(new Offer(this, number, offset, attempt, entry));
        }

        @Override
        public void flush() {}

        @Override
        public void recall(List<Long> numbers) {
            numbers.forEach(number -> recalled.add(requireNonNull(leases.remove(number))));
        }

        @Override
        public void end(WaypostException reason, boolean forGood) {
            workers.remove(this);
        }
    }

    @TempDir
    Path folder;

    private final Reference model = new Reference();
    private final List<Worker> workers = new ArrayList<>();
    private final List<Offer> offers = new ArrayList<>();
    private final List<Lease> recalled = new ArrayList<>();
    private Random random;
    private Bench bench;
    private long nextNumber;
    private long deliveries;
    private long retries;

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3, 4, 5, 6})
    void agreesWithTheReference(int seed) {
        random = new Random(seed);
        try (Bench opened = new Bench(new StoreFolder(folder.resolve("store")))) {
            bench = opened;
            QueueSettings settings = QueueSettings.DEFAULTS
                    .maxAttempts(Reference.MAX_ATTEMPTS)
                    .maxMessages(Reference.MAX_MESSAGES)
                    .lease(Ticker.TICK.multipliedBy(Reference.LEASE_TICKS))
                    .backOff(Ticker.TICK.multipliedBy(Reference.BACK_OFF_TICKS));
            bench.queues.management.create(
                    Bench.QUEUE, Bench.CALLER, seed % 3 == 0 ? settings.inMemory() : settings, List.of());
            bench.commit();
            for (int step = 0; step < STEPS; step++) {
                step();
                deliver();
                if (step % 25 == 0) {
                    new Audit(bench, model).compare();
                }
            }
            new Audit(bench, model).compare();
            assertThat(deliveries).isGreaterThan(2000);
            assertThat(retries).isGreaterThan(100);

            Stream.of(Bench.QUEUE, Bench.DEAD).forEach(name -> {
                bench.queues.management.delete(name);
                bench.commit();
            });
            assertThat(bench.kindsOfKey()).isEmpty();
        }
    }

    private <T> T pick(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }

    private void step() {
        int dice = random.nextInt(1000);
        NavigableMap<Integer, Runnable> actions = new TreeMap<>(Map.ofEntries(
                Map.entry(0, this::put),
                Map.entry(200, this::join),
                Map.entry(260, this::grant),
                Map.entry(440, this::settle),
                Map.entry(760, this::tick),
                Map.entry(890, this::acknowledgeLate),
                Map.entry(910, this::leave),
                Map.entry(940, this::pauseOrResume),
                Map.entry(960, this::replay),
                Map.entry(970, this::crash),
                Map.entry(980, this::passTime),
                Map.entry(992, this::deleteGroup),
                Map.entry(998, this::purge)));
        actions.floorEntry(dice).getValue().run();
    }

    private void put() {
        String key = random.nextInt(4) == 0 ? "key-" + random.nextInt(30) : "";
        long due = random.nextInt(8) == 0 ? bench.millis + 1 + random.nextInt(3000) : Entry.UNSET;
        long expires = random.nextInt(6) == 0 ? Math.max(due, bench.millis) + 1 + random.nextInt(3000) : Entry.UNSET;
        List<Entry> entries = Stream.generate(() ->
                        bench.entry(nextNumber++, random.nextInt(random.nextInt(20) == 0 ? 20_000 : 100), due, expires))
                .limit(1 + random.nextInt(random.nextInt(10) == 0 ? 600 : 5))
                .toList();
        Put put = new Put(Bench.QUEUE, Bench.CALLER, Put.Serial.NONE, key, entries);
        if (model.keys.contains(key)) {
            assertThat(bench.queues.intake.put(put)).isZero();
        } else if (model.hasRoom(entries.size())) {
            assertThat(bench.queues.intake.put(put)).isEqualTo(entries.size());
            entries.forEach(entry -> model.put(new Reference.Item(Bench.numberOf(entry), due, expires)));
            Optional.of(key).filter(text -> !text.isEmpty()).ifPresent(model.keys::add);
        } else {
            assertThatThrownBy(() -> bench.queues.intake.put(put)).hasMessageContaining("is full");
        }
    }

    private void join() {
        Worker worker = new Worker();
        Selector selector = worker.divisor == 1
                ? Selector.EVERYTHING
                : new Selector("by " + worker.divisor, message -> worker.wants(message.integer("n")));
        workers.add(worker);
        model.openGroup(worker.group);
        bench.queues.takers.add(
                worker,
                1,
                Bench.QUEUE,
                Bench.CALLER,
                new Terms(worker.group, selector, false, 0, 0, worker.limit),
                worker);
    }

    private void say(Worker worker, int verb, long number, long offset) {
        bench.queues.takers.hear(
                worker,
                List.of(new Settlement(
                        1, verb, number, offset, verb == QueueFrames.RELEASE ? QueueFrames.BACK_OFF : 0, "because")));
    }

    private void grant() {
        if (!workers.isEmpty()) {
            Worker worker = pick(workers);
            worker.limit += random.nextInt(random.nextInt(5) == 0 ? 500 : 10);
            say(worker, QueueFrames.FLOW, worker.sent, worker.limit);
        }
    }

    private void settle() {
        List<Worker> busy =
                workers.stream().filter(worker -> !worker.leases.isEmpty()).toList();
        if (busy.isEmpty()) {
            return;
        }
        Worker worker = pick(busy);
        for (Lease lease : List.copyOf(worker.leases.values())) {
            int dice = random.nextInt(20);
            if (dice == 0) {
                model.extend(lease.debt);
                say(worker, QueueFrames.EXTEND, lease.number, lease.offset);
            } else if (dice > 2) {
                settle(
                        lease,
                        dice == 3
                                ? QueueFrames.REJECT
                                : dice == 4 ? QueueFrames.PUT_BACK : dice < 8 ? QueueFrames.RELEASE : QueueFrames.ACK);
            }
        }
    }

    private void settle(Lease lease, int verb) {
        lease.worker.leases.remove(lease.number);
        switch (verb) {
            case QueueFrames.ACK -> model.settle(lease.debt);
            case QueueFrames.REJECT -> model.reject(lease.debt);
            case QueueFrames.RELEASE -> model.fail(lease.debt);
            default -> {
                lease.debt.attempts--;
                model.free(lease.debt);
            }
        }
        say(lease.worker, verb, lease.number, lease.offset);
    }

    private void acknowledgeLate() {
        recalled.removeIf(lease -> !workers.contains(lease.worker));
        if (!recalled.isEmpty()) {
            Lease lease = pick(recalled);
            if (model.owes(lease.debt)) {
                model.settle(lease.debt);
            }
            say(lease.worker, QueueFrames.ACK, lease.number, lease.offset);
        }
    }

    private void tick() {
        model.tick();
        bench.tick();
    }

    private void leave() {
        if (!workers.isEmpty()) {
            leave(pick(workers));
        }
    }

    private void leave(Worker worker) {
        workers.remove(worker);
        worker.leases.values().forEach(lease -> model.fail(lease.debt));
        bench.queues.takers.lose(worker, false);
    }

    private void pauseOrResume() {
        boolean paused = !model.paused && random.nextInt(3) == 0;
        assertThat(bench.queues.management.setPaused(Bench.QUEUE, paused)).isEqualTo(paused != model.paused);
        model.paused = paused;
    }

    private void replay() {
        List<Entry> letters = bench.browse(Bench.DEAD, "");
        int count = Math.min(letters.size(), 20);
        if (model.hasRoom(count)) {
            letters.subList(0, count).forEach(letter -> model.replay(Audit.deadOf(letter)));
            bench.queues.management.replay(Bench.QUEUE, Selector.EVERYTHING, 0, Long.MAX_VALUE, count);
        }
    }

    /** Pauses are stored by the wall clock, which stands still here, so they are first left to end. */
    private void crash() {
        while (model.debts().stream().anyMatch(debt -> debt.holder == null && debt.until > model.ticks)) {
            tick();
            deliver();
        }
        model.debts().forEach(model::free);
        workers.clear();
        passTimeAfter(bench::reload);
    }

    private void passTime() {
        List.copyOf(workers).forEach(this::leave);
        bench.commit();
        passTimeAfter(() -> {});
    }

    private void passTimeAfter(Runnable action) {
        bench.millis += 1000;
        action.run();
        model.passTimeTo(bench.millis);
        tick();
        // What fell due just now may have expired too.
        tick();
    }

    private void deleteGroup() {
        String group = pick(GROUPS);
        if (model.groups.containsKey(group)) {
            model.deleteGroup(group);
            while (bench.queues.management.deleteGroup(Bench.QUEUE, group) > 0) {
                bench.commit();
            }
        }
    }

    private void purge() {
        assertThat(bench.queues.management.purge(Bench.QUEUE)).isEqualTo(model.kept.size() + model.delayed.size());
        model.purge();
    }

    /** Each delivery must be the oldest that its consumer may have, and none that it could have may be left. */
    private void deliver() {
        bench.commit();
        while (!offers.isEmpty()) {
            for (Offer offer : offers) {
                Worker worker = offer.worker;
                Reference.Debt debt = model.next(worker.group, worker::wants).orElseThrow();
                model.lease(debt, worker);
                assertThat(offer.number).isEqualTo(++worker.sent).isLessThanOrEqualTo(worker.limit);
                assertThat(offer.entry.message())
                        .isEqualTo(bench.entry(
                                        debt.item.number, offer.entry.message().bodySize(), 0, 0)
                                .message());
                assertThat(offer.attempt).isEqualTo(debt.attempts);
                worker.leases.put(offer.number, new Lease(worker, offer.number, offer.offset, debt, offer.attempt));
                deliveries++;
                retries += offer.attempt > 1 ? 1 : 0;
            }
            offers.clear();
            workers.forEach(worker -> say(worker, QueueFrames.FLOW, worker.sent, worker.limit));
            bench.commit();
        }
        for (Worker worker : workers) {
            assertThat(worker.sent == worker.limit
                            || model.next(worker.group, worker::wants).isEmpty())
                    .isTrue();
            assertThat(worker.leases.values()).allMatch(lease -> lease.debt.holder == worker);
        }
    }
}
