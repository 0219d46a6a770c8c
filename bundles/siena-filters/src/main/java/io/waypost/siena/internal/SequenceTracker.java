package io.waypost.siena.internal;

import io.waypost.broker.FilterEngine;
import io.waypost.filter.Content;
import io.waypost.filter.Field;
import io.waypost.filter.Sequence;
import io.waypost.message.Value;
import io.waypost.siena.internal.index.FilterCode;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.LongSupplier;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Follows one sequence, apart for each value of its key. It holds only the events of matches that have begun. */
final class SequenceTracker implements FilterEngine.Tracker {

    private static final long KEY_OVERHEAD = 200;
    private static final long EVENT_OVERHEAD = 56;

    @SuppressWarnings("ArrayRecordComponent") // Events are never compared.
    private record Held(byte[] event, long time) {}

    /** The latest events that are a valid start. Bit n of {@code starts} says that the last n + 1 of them are one too. */
    private static final class Begun {
        final List<Held> events = new ArrayList<>(2);
        long starts;
        long weight;
    }

    final FilterEngine.Losses losses;

    private final List<FilterCode> steps;
    private final @Nullable Field key;
    private final long windowNanos;
    private final SequenceBudget budget;
    private final LongSupplier nanoTime;

    /** By key, and in the order of their latest events. */
    private Map<String, Begun> begun = new LinkedHashMap<>();

    private long held;
    private boolean enrolled;
    private boolean closed;

    SequenceTracker(
            Sequence sequence,
            List<FilterCode> steps,
            SequenceBudget budget,
            LongSupplier nanoTime,
            FilterEngine.Losses losses) {
        this.steps = steps;
        this.key = sequence.key().orElse(null);
        this.windowNanos = sequence.window().map(Duration::toNanos).orElse(Long.MAX_VALUE);
        this.budget = budget;
        this.nanoTime = nanoTime;
        this.losses = losses;
    }

    @Override
    public long weight() {
        return 400 + steps.stream().mapToLong(FilterCode::weight).sum();
    }

    @Override
    public Optional<List<byte[]>> offer(Content content, Supplier<byte[]> event) {
        long matched = matchedSteps(content);
        String value = matched == 0 ? null : keyOf(content);
        if (value == null) {
            return Optional.empty();
        }
        Optional<List<byte[]>> earlier = advance(value, matched, event);
        budget.enforce();
        return earlier;
    }

    private synchronized Optional<List<byte[]>> advance(String value, long matched, Supplier<byte[]> event) {
        long now = nanoTime.getAsLong();
        expire(now);
        Begun current = Objects.requireNonNullElseGet(begun.remove(value), Begun::new);
        account(-current.weight);
        List<Held> events = current.events;
        current.starts = ((current.starts << 1) | 1) & matched;
        while (length(current) > 1 && now - events.get(events.size() + 1 - length(current)).time > windowNanos) {
            current.starts ^= Long.highestOneBit(current.starts);
        }
        if (closed || current.starts == 0) {
            return Optional.empty();
        }
        events.subList(0, events.size() + 1 - length(current)).clear();
        if (length(current) == steps.size()) {
            return Optional.of(events.stream().map(Held::event).toList());
        }
        events.add(new Held(event.get(), now));
        current.weight = KEY_OVERHEAD + value.length();
        events.forEach(each -> current.weight += EVENT_OVERHEAD + each.event.length);
        begun.put(value, current);
        account(current.weight);
        return Optional.empty();
    }

    private long matchedSteps(Content content) {
        Value operand = new Value();
        long matched = 0;
        for (int i = 0; i < steps.size(); i++) {
            matched |= steps.get(i).matches(content, operand) ? 1L << i : 0;
        }
        return matched;
    }

    private @Nullable String keyOf(Content content) {
        if (key == null) {
            return "";
        }
        Value value = content.find(key);
        return value == null ? null : value.key();
    }

    private static int length(Begun match) {
        return Long.SIZE - Long.numberOfLeadingZeros(match.starts);
    }

    /** Forgets what the window has closed on, which is no loss, and returns the bytes still held. */
    synchronized long expire() {
        expire(nanoTime.getAsLong());
        return held;
    }

    private void expire(long now) {
        if (windowNanos != Long.MAX_VALUE) {
            dropOldestWhile(oldest -> now - oldest.events.get(oldest.events.size() - 1).time > windowNanos);
        }
    }

    synchronized long held() {
        return held;
    }

    /** Returns how many begun matches it dropped. */
    synchronized int trimTo(long bytes) {
        return dropOldestWhile(oldest -> held > bytes);
    }

    private int dropOldestWhile(Predicate<Begun> due) {
        int count = 0;
        for (Iterator<Begun> all = begun.values().iterator(); all.hasNext(); count++) {
            Begun oldest = all.next();
            if (!due.test(oldest)) {
                break;
            }
            all.remove();
            account(-oldest.weight);
        }
        if (count > begun.size()) {
            // A map never gives back its table.
            begun = new LinkedHashMap<>(begun);
        }
        return count;
    }

    private void account(long change) {
        if (!enrolled && change > 0) {
            enrolled = true;
            budget.enrol(this);
        }
        held += change;
        budget.add(change);
    }

    @Override
    public synchronized void reset() {
        dropOldestWhile(oldest -> true);
    }

    @Override
    public synchronized void close() {
        closed = true;
        reset();
        budget.dismiss(this);
    }
}
