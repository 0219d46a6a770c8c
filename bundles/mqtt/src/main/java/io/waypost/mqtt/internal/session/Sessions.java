package io.waypost.mqtt.internal.session;

import static java.util.Objects.requireNonNull;

import io.waypost.ErrorCode;
import io.waypost.WaypostException;
import io.waypost.bytes.ByteReader;
import io.waypost.dispatcher.gateway.Gateways;
import io.waypost.message.Message;
import io.waypost.mqtt.internal.MqttConfig;
import io.waypost.store.Scribe;
import io.waypost.store.Store;
import io.waypost.text.Printable;
import io.waypost.time.Threads;
import java.security.SecureRandom;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * All sessions, and whose turn it is with each. A connection gets its session only once the one before has finished with it and
 * any will that is due has been published. Any thread may call it; the work is done on the gateway's one thread.
 */
@SuppressWarnings(
        "FutureReturnValueIgnored") // Each turn ends whatever its outcome, and what has failed says so itself.
public final class Sessions implements AutoCloseable {

    private static final Logger LOG = LoggerFactory.getLogger(Sessions.class);

    private static final SecureRandom RANDOM = new SecureRandom();
    private static final Set<ErrorCode> PASSING =
            Set.of(ErrorCode.UNAVAILABLE, ErrorCode.UNKNOWN_ACTION, ErrorCode.DISCONNECTED);
    private static final CompletableFuture<Boolean> DONE = CompletableFuture.completedFuture(true);

    /** A connection's hold on its session, which must be {@linkplain #leave given up}. */
    public record Tenancy(MqttSession session, boolean resumed, CompletableFuture<Boolean> over) {}

    /** One client identifier. */
    private static final class Slot {

        volatile @Nullable MqttSession session;

        /** Completes when the last who has asked for a turn is done. */
        CompletableFuture<?> free = DONE;

        /** Ends the latest connection. */
        Runnable evict = () -> {};
    }

    public final Steward steward;

    /** The gateway's one thread. */
    public final ExecutorService thread = Threads.bounded("mqtt", 1);

    private final Gateways gateways;
    private final Scribe scribe;
    private final Budget budget;
    private final Map<MqttSession.Key, Slot> slots = new ConcurrentHashMap<>();

    /** Those that have no connection, and something to wait for. */
    private final Set<MqttSession> waiting = new HashSet<>();

    private volatile boolean closed;

    /** Reads the store. */
    public Sessions(Gateways gateways, Store store, Supplier<MqttConfig> config) {
        this.gateways = gateways;
        scribe = new Scribe(store, "mqtt-store");
        steward = new Steward(gateways, thread, config);
        budget = new Budget(() -> config.get().sessionBudgetBytes() > 0
                ? config.get().sessionBudgetBytes()
                : Runtime.getRuntime().maxMemory() / 8);
        Deque<MqttSession> stored = new ArrayDeque<>();
        store.scan(new byte[] {MqttSession.OWNER}, new byte[] {MqttSession.OWNER + 1}, (key, value) -> {
            Supplier<Message> record = () -> Message.readChecked(ByteReader.of(value.get()), null);
            if (MqttSession.isHead(key)) {
                stored.add(MqttSession.load(key, record.get(), scribe, budget));
            } else if (!stored.isEmpty()) {
                stored.getLast().loadPart(key, record);
            }
            return true;
        });
        for (MqttSession session : stored) {
            session.weighHead(false);
            steward.adopt(session);
            slots.computeIfAbsent(session.key, key -> new Slot()).session = session;
            waiting.add(session);
        }
    }

    /** {@code evict} is run when a later connection wants the session. */
    public CompletableFuture<Tenancy> claim(
            MqttSession.Key key, boolean cleanStart, long expirySeconds, @Nullable Will will, Runnable evict) {
        CompletableFuture<Tenancy> claimed = new CompletableFuture<>();
        thread.execute(() -> inTurn(
                key,
                evict,
                slot -> prepare(slot, cleanStart)
                        .thenComposeAsync(ready -> open(slot, key, expirySeconds, will), thread)
                        .whenComplete((tenancy, failure) -> {
                            if (failure == null) {
                                claimed.complete(tenancy);
                            } else {
                                claimed.completeExceptionally(failure);
                            }
                        })
                        .thenCompose(Tenancy::over)));
        return claimed;
    }

    /** {@code evict} is null for work that is to end no connection. */
    @SuppressWarnings("ReferenceEquality")
    private CompletableFuture<?> inTurn(
            MqttSession.Key key, @Nullable Runnable evict, Function<Slot, CompletableFuture<Boolean>> work) {
        Slot slot = slots.computeIfAbsent(key, none -> new Slot());
        if (evict != null) {
            slot.evict.run();
            slot.evict = evict;
        }
        CompletableFuture<?> turn =
                slot.free.exceptionally(failure -> null).thenComposeAsync(free -> work.apply(slot), thread);
        slot.free = turn;
        turn.whenCompleteAsync(
                (done, failure) -> {
                    if (turn == slot.free) {
                        slot.evict = () -> {};
                        if (slot.session == null) {
                            slots.remove(key);
                        }
                    }
                },
                thread);
        return turn;
    }

    /** Leaves the slot with a session that can be resumed, or with none. */
    private CompletableFuture<Boolean> prepare(Slot slot, boolean cleanStart) {
        MqttSession old = slot.session;
        if (old == null) {
            return DONE;
        }
        return (cleanStart ? CompletableFuture.completedFuture(false) : steward.isIntact(old))
                .thenComposeAsync(intact -> settle(slot, !intact), thread);
    }

    private CompletableFuture<Tenancy> open(Slot slot, MqttSession.Key key, long expirySeconds, @Nullable Will will) {
        boolean resumed = slot.session != null;
        MqttSession session = Objects.requireNonNullElseGet(
                slot.session, () -> new MqttSession(key, RANDOM.nextLong(), scribe, budget));
        CompletableFuture<Boolean> saved = session.update(expirySeconds, 0, will);
        slot.session = session;
        waiting.remove(session);
        return saved.handleAsync(
                (done, failure) -> {
                    if (failure != null) {
                        session.update(expirySeconds, System.currentTimeMillis(), null);
                        waiting.add(session);
                        throw WaypostException.from(failure, ErrorCode.FAILED);
                    }
                    return new Tenancy(session, resumed, new CompletableFuture<>());
                },
                thread);
    }

    /** {@code lost} is whether the will still holds. */
    public CompletableFuture<Boolean> leave(Tenancy tenancy, long expirySeconds, boolean lost) {
        thread.execute(() -> {
            MqttSession session = tenancy.session;
            session.update(expirySeconds, System.currentTimeMillis(), lost ? session.will() : null);
            waiting.add(session);
            (closed ? DONE : settle(requireNonNull(slots.get(session.key)), false))
                    .whenComplete((done, failure) -> tenancy.over.complete(true));
        });
        return tenancy.over;
    }

    private static boolean hasPassed(MqttSession session, long seconds) {
        return seconds == 0
                || (seconds != MqttSession.FOR_EVER && System.currentTimeMillis() - session.leftAt() >= 1000 * seconds);
    }

    private static boolean isDue(MqttSession session) {
        Will will = session.will();
        return hasPassed(session, session.expirySeconds()) || (will != null && hasPassed(session, will.delaySeconds()));
    }

    /** Publishes the will of a session that has no connection and ends that session, as far as each is due. */
    private CompletableFuture<Boolean> settle(Slot slot, boolean end) {
        MqttSession session = slot.session;
        if (session == null || !(end || isDue(session))) {
            return DONE;
        }
        return publishWill(session)
                .thenApplyAsync(
                        published -> {
                            if (end || hasPassed(session, session.expirySeconds())) {
                                slot.session = null;
                                waiting.remove(session);
                                session.erase().thenRun(() -> steward.release(session));
                            } else {
                                session.update(session.expirySeconds(), session.leftAt(), null);
                            }
                            return true;
                        },
                        thread);
    }

    /** Fails if it has to be tried again. */
    private CompletableFuture<Boolean> publishWill(MqttSession session) {
        Will will = session.will();
        if (will == null) {
            return DONE;
        }
        return Errand.run(gateways, thread, will.principal(), will.name(), will::publish)
                .handle((count, failure) -> {
                    WaypostException reason = failure == null ? null : WaypostException.from(failure, ErrorCode.FAILED);
                    if (reason != null && PASSING.contains(reason.code())) {
                        throw reason;
                    }
                    if (reason != null) {
                        LOG.warn(
                                "{} has left a will that was refused. {}",
                                session.key,
                                Printable.escape(reason.getMessage()));
                    }
                    return true;
                });
    }

    /** Once a second. */
    public void tick() {
        thread.execute(() -> {
            if (closed) {
                return;
            }
            steward.sweepIfDue();
            waiting.removeIf(session -> session.will() == null && session.expirySeconds() == MqttSession.FOR_EVER);
            for (MqttSession session : waiting) {
                if (isDue(session)
                        && requireNonNull(slots.get(session.key)).free.isDone()) {
                    inTurn(session.key, null, slot -> settle(slot, false));
                }
            }
        });
    }

    /** Ends a session and its connection. Returns whether there was one. */
    public CompletableFuture<Boolean> delete(MqttSession.Key key) {
        return CompletableFuture.supplyAsync(() -> slots.containsKey(key), thread)
                .thenComposeAsync(
                        found -> inTurn(key, () -> {}, slot -> settle(slot, true))
                                .thenApply(done -> found),
                        thread);
    }

    public int count() {
        return slots.size();
    }

    /** A row for each session. */
    public List<Map<String, Object>> describe() {
        return slots.values().stream()
                .flatMap(slot -> Stream.ofNullable(slot.session))
                .sorted(Comparator.comparing(session -> session.key.toString()))
                .map(session -> Map.<String, Object>of(
                        "user", session.key.user(),
                        "clientId", session.key.clientId(),
                        "connected", session.leftAt() == 0,
                        "expirySeconds", session.expirySeconds(),
                        "subscriptions", session.subscriptions().size(),
                        "queue", session.queue()))
                .toList();
    }

    /** From now on wills stay in the store, for the next start. */
    public void beginClose() {
        closed = true;
    }

    @Override
    public void close() {
        scribe.close();
        Threads.stop(thread);
    }
}
