package io.waypost.queue.internal.engine;

import io.waypost.WaypostException;
import io.waypost.store.Store;
import io.waypost.time.Ticker;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import java.util.function.Supplier;

/**
 * All queues, as they were read from the stores and have been changed since. Nothing that a call does is lasting, or
 * reaches a consumer, until {@link #commit}. After any failure but a {@link WaypostException} it must be read anew.
 */
public final class Queues {

    /** A mailbox that has been empty and unread for so long is forgotten, once its keys have lapsed. */
    private static final long IDLE_TICKS = Ticker.ticks(Duration.ofMinutes(1));

    public final Intake intake;
    public final Takers takers;
    public final Management management;
    public final Reports reports;
    public final Forwarders forwarders;
    public final Mirrors mirrors;

    final Catalog catalog;

    private final Round round;
    private final BindingListener bindings;
    private boolean timersDue;

    Queues(
            Store disk,
            Store memory,
            Supplier<QueueLimits> limits,
            BindingListener bindings,
            Abroad abroad,
            Consumer<Consumer<Queues>> engine,
            long millis) {
        round = new Round(disk, memory, limits, millis);
        catalog = new Catalog(round, bindings);
        this.bindings = bindings;
        new Loader(catalog).load();
        intake = new Intake(catalog);
        takers = new Takers(catalog);
        management = new Management(catalog);
        reports = new Reports(catalog);
        Executor later = work -> engine.accept(current -> {
            if (equals(current)) {
                work.run();
            }
        });
        forwarders = new Forwarders(catalog, abroad, later);
        mirrors = new Mirrors(catalog, takers, later);
        bindings.loaded(catalog.all().stream()
                .flatMap(queue -> queue.bindings.values().stream())
                .toList());
    }

    void begin(long millis) {
        round.millis = millis;
        round.allowWork();
    }

    /** Ten times a second, first in its round. */
    void tick() {
        round.ticks++;
        if (round.ticks % IDLE_TICKS == 0) {
            catalog.all().stream().filter(this::isIdleMailbox).toList().forEach(catalog::delete);
        }
        for (Group group : List.copyOf(round.active)) {
            if (!group.tick()) {
                round.active.remove(group);
            }
        }
        intake.sweep();
        forwarders.tick();
        mirrors.tick();
        timersDue = true;
    }

    private boolean isIdleMailbox(StoredQueue queue) {
        return queue.name().isMailbox()
                && queue.size() == 0
                && !queue.hasConsumers()
                && round.ticks - queue.lastUsed >= IDLE_TICKS
                && !queue.shelf.hasAny(Keys.IDEMPOTENCY.of(queue.id));
    }

    /** Whether another round is wanted even if nobody asks for anything. */
    boolean isRestless() {
        return timersDue || round.hasWokenGroups();
    }

    /** Does what has fallen due, serves consumers, and writes it all as one. */
    void commit() {
        if (timersDue) {
            runTimers();
        }
        round.serveGroups();
        mirrors.review();
        round.commit();
        bindings.committed();
    }

    private void runTimers() {
        timersDue = false;
        round.allowWork();
        round.timed.removeIf(queue -> queue.timers.next() == Long.MAX_VALUE);
        for (StoredQueue queue : round.timed.stream()
                .filter(each -> each.timers.next() <= round.millis)
                .toList()) {
            if (!round.hasTime()) {
                timersDue = true;
                return;
            }
            if (queue.timers.run()) {
                // The others go first next time.
                round.timed.remove(queue);
                round.timed.add(queue);
                timersDue = true;
            }
        }
    }

    public Map<String, Object> totals() {
        return reports.totals(takers.count());
    }
}
