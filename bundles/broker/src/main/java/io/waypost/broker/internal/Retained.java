package io.waypost.broker.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.waypost.ErrorCode;
import io.waypost.WaypostException;
import io.waypost.bytes.ByteReader;
import io.waypost.bytes.ByteWriter;
import io.waypost.dispatcher.Deferred;
import io.waypost.dispatcher.Outlet;
import io.waypost.message.Envelope;
import io.waypost.message.Message;
import io.waypost.message.Sender;
import io.waypost.store.Scribe;
import io.waypost.store.Store;
import io.waypost.store.StoreFailure;
import io.waypost.text.Utf8;
import io.waypost.time.LogThrottle;
import io.waypost.topic.TopicPattern;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentSkipListMap;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The last retained message of each topic. All are on the heap, within a budget, and in the store. Any thread may call it. */
final class Retained {

    private static final Logger LOG = LoggerFactory.getLogger(Retained.class);

    private static final byte OWNER = 'R';
    private static final int OVERHEAD = 320;

    /**
     * One message, which is marked as {@link Envelope#RECALLED}.
     *
     * <pre>
     * key   = 'R'  topic
     * value = time:i64  hub:text  user:text  name:text  address:text  message
     * </pre>
     */
    record Kept(String topic, Sender sender, long millis, Message message) {

        static Kept decode(byte[] key, byte[] value) {
            ByteReader in = ByteReader.of(value);
            long millis = in.readLong();
            return new Kept(
                    new String(key, 1, key.length - 1, UTF_8), Sender.read(in), millis, Message.readChecked(in, null));
        }

        byte[] encode() {
            ByteWriter out = new ByteWriter(message.size() + OVERHEAD).writeLong(millis);
            sender.writeTo(out);
            message.writeTo(out);
            return out.toArray();
        }

        long weight() {
            return OVERHEAD + 2L * topic.length() + message.size();
        }

        boolean hasExpired() {
            return message.expires().filter(end -> !end.isAfter(Instant.now())).isPresent();
        }
    }

    private final NavigableMap<String, Kept> byTopic = new ConcurrentSkipListMap<>();
    private final Map<String, Long> weightByUser = new HashMap<>();
    private final LogThrottle sweeps = new LogThrottle(Duration.ofSeconds(1));

    private volatile long budget;
    private @Nullable Store store;
    private @Nullable Scribe scribe;
    private long weight;

    /** The requests that wait for the write under way. */
    private List<Deferred> waiting = new ArrayList<>();

    private @Nullable CompletableFuture<Boolean> write;

    void setBudget(long bytes) {
        budget = bytes;
    }

    synchronized void use(Store next) {
        store = next;
    }

    void lose(Store gone) {
        Scribe last;
        synchronized (this) {
            if (!gone.equals(store)) {
                return;
            }
            last = scribe;
            store = null;
            scribe = null;
        }
        Optional.ofNullable(last).ifPresent(Scribe::close);
    }

    /** Reads the store at the first need. Returns false if that is due and the caller is an I/O thread. */
    synchronized boolean prepare(boolean mayBlock) {
        if (scribe != null || !mayBlock) {
            return scribe != null;
        }
        if (store == null) {
            throw ErrorCode.UNAVAILABLE.because(
                    "The hub's store is not running, so it has no retained messages. Start the waypost-store feature.");
        }
        List.copyOf(byTopic.keySet()).forEach(topic -> replace(topic, null));
        try {
            store.scan(new byte[] {OWNER}, new byte[] {OWNER + 1}, (key, value) -> {
                Kept kept = Kept.decode(key, value.get());
                replace(kept.topic, kept);
                return true;
            });
        } catch (StoreFailure e) {
            throw ErrorCode.UNAVAILABLE.because("The hub cannot read its retained messages. " + e.getMessage(), e);
        }
        scribe = new Scribe(store, "retained");
        return true;
    }

    /** MQTT clears a topic with an empty body, whatever its properties. */
    private static boolean clears(Message message) {
        return message.bodySize() == 0
                && ((message.flags() & Envelope.QOS) != 0
                        || message.attributes().isEmpty());
    }

    /** Returns null for a message that clears its topic. Fails if there is no room. */
    synchronized @Nullable Kept admit(String topic, Sender sender, Message message) {
        if (clears(message)) {
            return null;
        }
        Kept kept = new Kept(
                topic,
                sender,
                System.currentTimeMillis(),
                Envelope.withFlags(message, message.flags() | Envelope.RECALLED));
        if (!fits(kept) && sweeps.count() > 0) {
            byTopic.values().stream().filter(Kept::hasExpired).forEach(this::expire);
        }
        if (!fits(kept)) {
            throw ErrorCode.FULL.because(
                    "Retained messages may take %d bytes, and one user's three quarters of that (retainedBudgetBytes)."
                            .formatted(budget));
        }
        return kept;
    }

    private boolean fits(Kept kept) {
        Kept old = byTopic.get(kept.topic);
        String user = kept.sender.user();
        long more = kept.weight() - (old == null ? 0 : old.weight());
        long moreOfUser = old != null && old.sender.user().equals(user) ? more : kept.weight();
        return (more <= 0 || weight + more <= budget)
                && (moreOfUser <= 0 || weightByUser.getOrDefault(user, 0L) + moreOfUser <= budget - budget / 4);
    }

    private void replace(String topic, @Nullable Kept next) {
        Kept old = next == null ? byTopic.remove(topic) : byTopic.put(topic, next);
        if (old != null) {
            charge(old, -old.weight());
        }
        if (next != null) {
            charge(next, next.weight());
        }
    }

    private void charge(Kept kept, long bytes) {
        weight += bytes;
        weightByUser.merge(kept.sender.user(), bytes, (before, more) -> before + more == 0 ? null : before + more);
    }

    /** Makes the change, which others see at once. The future completes when it is on disk. */
    synchronized CompletableFuture<Boolean> set(String topic, @Nullable Kept kept) {
        if (scribe == null) {
            return CompletableFuture.failedFuture(ErrorCode.FAILED.because("The hub's store has stopped."));
        }
        replace(topic, kept);
        byte[] key = new ByteWriter().writeByte(OWNER).write(Utf8.encode(topic)).toArray();
        return scribe.write(changes -> {
            if (kept == null) {
                changes.delete(key);
            } else {
                changes.put(key, kept.encode());
            }
        });
    }

    /** Answers a request once that write is done. Those of one write are flushed together. */
    @SuppressWarnings({"FutureReturnValueIgnored", "ReferenceEquality"}) // Both outcomes are handled.
    void answerAfter(CompletableFuture<Boolean> written, Deferred answer) {
        List<Deferred> batch;
        synchronized (this) {
            if (written == write && !written.isDone()) {
                waiting.add(answer);
                return;
            }
            batch = new ArrayList<>(List.of(answer));
            waiting = batch;
            write = written;
        }
        written.whenComplete((done, failure) -> answer(batch, failure));
    }

    private void answer(List<Deferred> batch, @Nullable Throwable failure) {
        List<Deferred> all;
        synchronized (this) {
            all = List.copyOf(batch);
        }
        if (failure == null) {
            all.forEach(each -> each.confirm(0));
        } else {
            LOG.error("Could not store retained messages. {}", failure.getMessage());
            all.forEach(each -> each.refuse(WaypostException.from(failure, ErrorCode.FAILED)));
        }
        all.stream().map(Deferred::outlet).distinct().forEach(Outlet::flush);
    }

    @SuppressWarnings("FutureReturnValueIgnored") // One that stays in the store expires again.
    void expire(Kept kept) {
        ifCurrent(kept, () -> set(kept.topic, null));
    }

    /** Runs the action unless the message has been replaced. No replacement can come in between. */
    @SuppressWarnings("ReferenceEquality")
    synchronized boolean ifCurrent(Kept kept, Runnable action) {
        boolean current = byTopic.get(kept.topic) == kept;
        if (current) {
            action.run();
        }
        return current;
    }

    /** Those of that pattern whose topics sort after the given one. */
    Iterator<Kept> matching(TopicPattern pattern, String after) {
        String prefix = pattern.text().split("/?[+#]", 2)[0];
        boolean resumes = after.compareTo(prefix) >= 0;
        return byTopic.tailMap(resumes ? after : prefix, !resumes).values().stream()
                .takeWhile(kept -> pattern.hasWildcard() ? kept.topic.startsWith(prefix) : kept.topic.equals(prefix))
                .filter(kept -> pattern.covers(new TopicPattern(kept.topic)))
                .iterator();
    }

    /** There are none until the store has been read. */
    synchronized Map<String, Object> figures() {
        return scribe == null ? Map.of() : Map.of("retained", byTopic.size(), "retainedBytes", weight);
    }
}
