package io.waypost.cli.internal;

import io.waypost.ErrorCode;
import io.waypost.WaypostException;
import io.waypost.cli.Terminal;
import io.waypost.client.Gap;
import io.waypost.client.Hub;
import io.waypost.client.Observer;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/**
 * Passes what a listener hears to the verb's own thread, until a count or a time-out. It holds little, so slow output
 * slows the listener. A verb mixes it in.
 */
final class Feed implements Observer {

    private static final int CAPACITY_BYTES = 256 * 1024;
    private static final int ITEM_OVERHEAD = 128;
    private static final int MOST_UNFLUSHED = 4096;
    private static final long IDLE_NANOS = Duration.ofMillis(50).toNanos();

    /** Something to print, which counts as one. */
    interface Item {
        void print(Printer printer) throws IOException;

        /** Called once what it printed has left this process. */
        default void written() {}

        /** Called instead if that will never be. */
        default void dropped() {}
    }

    private record Weighed(int weight, Item item) {}

    @Option(
            names = {"-n", "--count"},
            paramLabel = "N",
            description = "Stops after N.")
    private @Nullable Long count;

    @Option(
            names = "--timeout",
            paramLabel = "SECONDS",
            description = "Stops after this long, and fails if that is before the count.")
    private @Nullable Duration timeout;

    private final BlockingQueue<Object> items = new LinkedBlockingQueue<>();
    private final Semaphore room = new Semaphore(CAPACITY_BYTES);
    private final List<Item> unflushed = new ArrayList<>();
    private volatile boolean finished;
    private boolean writing;
    private Runnable beforeClosing = () -> {};
    private @Nullable BooleanSupplier exhausted;

    boolean hasOptions() {
        return count != null || timeout != null;
    }

    long count() {
        return count == null ? Long.MAX_VALUE : count;
    }

    void beforeClosing(Runnable action) {
        beforeClosing = action;
    }

    /** Also ends whenever nothing has come for a moment, and that says yes. */
    void endWhenIdleAnd(BooleanSupplier isExhausted) {
        exhausted = isExhausted;
    }

    void put(int bytes, Item item) throws InterruptedException {
        Weighed weighed = new Weighed(finished ? 0 : Math.min(CAPACITY_BYTES, bytes + ITEM_OVERHEAD), item);
        room.acquire(weighed.weight);
        items.add(weighed);
        if (finished) {
            dropWaiting();
        }
    }

    private void dropWaiting() {
        for (Object next = items.poll(); next != null; next = items.poll()) {
            if (next instanceof Weighed weighed) {
                weighed.item.dropped();
            }
        }
    }

    void remark(String line) {
        items.add(line);
    }

    void end(WaypostException reason) {
        items.add(reason);
    }

    /** A client that is turned away for good says so in a last gap, after all its messages. */
    void gap(Gap gap) {
        items.add(gap.last() ? gap.code().because(gap.reason()) : "gap: " + gap);
    }

    @Override
    public void disconnected(WaypostException cause) {
        items.add("Lost the hub, and reconnecting. " + cause.getMessage());
    }

    @Override
    public void reconnected() {
        items.add("Reconnected.");
    }

    /** Connects, and prints what comes once {@code start} has returned the remark that says so, if any. */
    void run(Terminal terminal, boolean json, Supplier<Hub> client, Function<Hub, String> start)
            throws IOException, InterruptedException {
        if (count != null && count < 0) {
            throw ErrorCode.INVALID.because("--count cannot be negative.");
        }
        Printer printer = new Printer(terminal, json);
        try (Hub hub = client.get()) {
            try {
                hub.observe(this);
                Optional.of(start.apply(hub))
                        .filter(remark -> !remark.isEmpty())
                        .ifPresent(terminal::note);
                print(printer);
            } finally {
                beforeClosing.run();
                finished = true;
                room.release(CAPACITY_BYTES);
                finish(printer);
            }
        }
    }

    private void finish(Printer printer) throws IOException {
        try {
            flush(printer);
        } finally {
            unflushed.forEach(Item::dropped);
            dropWaiting();
        }
    }

    /** After a write has failed, a later one that succeeds proves nothing. */
    private void flush(Printer printer) throws IOException {
        boolean intact = !writing;
        writing = true;
        printer.flush();
        writing = !intact;
        if (intact) {
            unflushed.forEach(Item::written);
            unflushed.clear();
        }
    }

    private void print(Printer printer) throws IOException, InterruptedException {
        long deadline = System.nanoTime() + (timeout == null ? Long.MAX_VALUE : timeout.toNanos());
        long printed = 0;
        while ((count == null || printed < count) && deadline - System.nanoTime() > 0) {
            if (items.isEmpty() || unflushed.size() >= MOST_UNFLUSHED) {
                flush(printer);
            }
            Object next = items.poll(
                    Math.min(deadline - System.nanoTime(), exhausted == null ? Long.MAX_VALUE : IDLE_NANOS),
                    TimeUnit.NANOSECONDS);
            if (next == null && exhausted != null && exhausted.getAsBoolean()) {
                return;
            }
            if (next instanceof Weighed weighed) {
                room.release(weighed.weight);
                unflushed.add(weighed.item);
                writing = true;
                weighed.item.print(printer);
                writing = false;
                printed++;
            } else if (next instanceof WaypostException end) {
                throw end;
            } else if (next != null) {
                flush(printer);
                printer.note(next.toString());
            }
        }
        if (count != null && printed < count) {
            throw ErrorCode.TIMEOUT.because("Timed out with %d of %d messages.".formatted(printed, count));
        }
    }
}
