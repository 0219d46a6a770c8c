package io.waypost.queue.internal.engine;

import static java.util.Objects.requireNonNull;

import io.waypost.ErrorCode;
import io.waypost.WaypostException;
import io.waypost.queue.Borrower;
import io.waypost.queue.Caller;
import io.waypost.queue.Loan;
import io.waypost.queue.Name;
import io.waypost.queue.QueueProvider;
import io.waypost.queued.QueueSettings;
import io.waypost.time.Ticker;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The groups of external queues that have consumers on this hub, or have just had. */
public final class Mirrors {

    /** How long a new consumer's answer waits for a message that there should be. Another hub may have it. */
    private static final int FIRST_MESSAGE_TICKS = 6 * Ticker.TICKS_A_SECOND;

    private record Key(Name name, String group) {}

    private record Newcomer(Taker taker, long deadline, CompletableFuture<Integer> given) {}

    /** A consumer that has been added, and whose group the provider has yet to open. */
    public final class Arrival {

        private final Key key;
        private final Mirror mirror;
        private final Taker taker;
        private final long deadline = catalog.round.ticks + FIRST_MESSAGE_TICKS;

        private Arrival(Key key, Mirror mirror, Taker taker) {
            this.key = key;
            this.mirror = mirror;
            this.taker = taker;
        }

        public boolean hasBeenGiven() {
            return taker.leaseCount() > 0;
        }

        /** Completes with how many messages it has been given at once, so that a take which does not wait finds one. */
        public CompletableFuture<Integer> admit(QueueProvider provider, long depth) {
            if (abandoned != null) {
                throw abandoned;
            }
            if (mirror.equals(byKey.get(key))) {
                mirror.start(() -> provider.lend(key.name, key.group, mirror.ordered, new Borrowing(key, mirror)));
            }
            Newcomer newcomer =
                    new Newcomer(taker, depth > mirror.borrowedCount() ? deadline : 0, new CompletableFuture<>());
            newcomers.add(newcomer);
            return newcomer.given;
        }

        public void dismiss() {
            taker.end(Taker.Ending.EXCUSED);
        }
    }

    /** Brings what a provider says to the engine's thread, unless the mirror has ended by then. */
    private final class Borrowing implements Borrower {

        private final Key key;
        private final Mirror mirror;

        Borrowing(Key key, Mirror mirror) {
            this.key = key;
            this.mirror = mirror;
        }

        private void later(Runnable work) {
            engine.execute(() -> {
                if (mirror.equals(byKey.get(key))) {
                    work.run();
                }
            });
        }

        @Override
        public void adopt(QueueSettings settings) {
            later(() -> mirror.queue.adopt(definitionOf(key.name, settings)));
        }

        @Override
        public void receive(List<? extends Loan.Lent> messages) {
            later(() -> mirror.receive(messages));
        }

        @Override
        public void lose(List<? extends Loan.Lent> messages) {
            later(() -> mirror.lose(messages));
        }

        @Override
        public void end(WaypostException reason) {
            later(() -> Mirrors.this.end(key, reason));
        }
    }

    private final Catalog catalog;
    private final Takers takers;
    private final Executor engine;
    private final Map<Key, Mirror> byKey = new HashMap<>();
    private final List<Newcomer> newcomers = new ArrayList<>();
    private @Nullable WaypostException abandoned;

    /** {@code engine} is as for the {@link Forwarders}. */
    Mirrors(Catalog catalog, Takers takers, Executor engine) {
        this.catalog = catalog;
        this.takers = takers;
        this.engine = engine;
    }

    private static Definition definitionOf(Name name, QueueSettings settings) {
        return Definition.first(name, "", settings.inMemory());
    }

    /** It is added before its group is open, so that whatever its client says meanwhile finds it. */
    public Arrival add(Object client, int inbox, Name name, Caller caller, Terms terms, Recipient recipient) {
        Key key = new Key(name, terms.group());
        Mirror mirror = byKey.computeIfAbsent(
                key,
                none -> new Mirror(
                        new StoredQueue(catalog, catalog.nextId(), definitionOf(name, QueueSettings.DEFAULTS)),
                        terms.group(),
                        terms.ordered()));
        if (mirror.ordered != terms.ordered()) {
            throw name.otherOrder(terms.group(), mirror.ordered);
        }
        return new Arrival(key, mirror, takers.add(client, inbox, caller, terms, recipient, () -> mirror));
    }

    /** Has the consumers of those queues ask again. */
    public void recall(Predicate<Name> names, WaypostException reason) {
        List.copyOf(byKey.keySet()).stream().filter(key -> names.test(key.name)).forEach(key -> end(key, reason));
    }

    private void end(Key key, WaypostException reason) {
        requireNonNull(byKey.remove(key)).end(reason);
    }

    void tick() {
        List.copyOf(byKey.keySet()).stream()
                .filter(key -> requireNonNull(byKey.get(key)).hasLapsed())
                .forEach(key -> end(key, ErrorCode.CLOSED.because("It has no consumer.")));
    }

    /** Once a round's consumers have been served. */
    void review() {
        byKey.values().forEach(Mirror::demand);
        newcomers.removeIf(newcomer -> {
            int given = newcomer.taker.leaseCount();
            boolean answered = given > 0 || newcomer.taker.credit() == 0 || newcomer.deadline <= catalog.round.ticks;
            if (answered) {
                catalog.round.afterCommit(() -> newcomer.given.complete(given));
            }
            return answered;
        });
    }

    /** Changes nothing in the stores. */
    void abandon(WaypostException reason) {
        abandoned = reason;
        byKey.values().forEach(Mirror::closeLoan);
        newcomers.forEach(newcomer -> newcomer.given.completeExceptionally(reason));
    }

    /** The same row as for an embedded queue, without what a provider does not know. Its consumers are this hub's. */
    public Map<String, Object> row(QueueProvider.Overview queue, String provider) {
        List<Mirror> mirrors = new ArrayList<>();
        List<Map<String, Object>> groups = new ArrayList<>();
        for (QueueProvider.GroupOverview group : queue.groups()) {
            List<Mirror> own = Stream.ofNullable(byKey.get(new Key(queue.name(), group.name())))
                    .toList();
            mirrors.addAll(own);
            groups.add(row(group.name(), group.creator(), group.depth(), own));
        }
        Map<String, Object> row = row(queue.name().text(), queue.creator(), queue.depth(), mirrors);
        row.putAll(Map.of(
                "provider",
                provider,
                "paused",
                false,
                "settings",
                Definition.first(queue.name(), queue.creator(), queue.settings())
                        .settings()
                        .all(),
                "delayed",
                0,
                "groups",
                groups,
                "bindings",
                List.of()));
        return row;
    }

    private static Map<String, Object> row(String name, String creator, OptionalLong depth, List<Mirror> mirrors) {
        Map<String, Object> row = new HashMap<>(Map.of(
                "name", name,
                "creator", creator,
                "inFlight",
                        mirrors.stream()
                                .mapToInt(mirror -> mirror.rota.inFlight())
                                .sum(),
                "retrying", mirrors.stream().mapToInt(Mirror::pausingCount).sum(),
                "consumers",
                        mirrors.stream().mapToInt(mirror -> mirror.rota.size()).sum()));
        depth.ifPresent(known -> row.put("depth", known));
        return row;
    }
}
