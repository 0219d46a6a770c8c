package io.waypost.cli.internal;

import io.waypost.ErrorCode;
import io.waypost.WaypostException;
import io.waypost.cli.Terminal;
import io.waypost.client.Gap;
import io.waypost.client.Hub;
import io.waypost.client.Observer;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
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

    /** Something to print, which counts as one. */
    interface Item {
        void print(Printer printer) throws IOException;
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
    private volatile boolean finished;

    boolean hasOptions() {
        return count != null || timeout != null;
    }

    void put(int bytes, Item item) throws InterruptedException {
        if (!finished) {
            Weighed weighed = new Weighed(Math.min(CAPACITY_BYTES, bytes + ITEM_OVERHEAD), item);
            room.acquire(weighed.weight);
            items.add(weighed);
        }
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

    /** Connects, and prints what comes once {@code start} has returned the remark that says so. */
    void run(Terminal terminal, boolean json, Supplier<Hub> client, Function<Hub, String> start)
            throws IOException, InterruptedException {
        if (count != null && count < 0) {
            throw ErrorCode.INVALID.because("--count cannot be negative.");
        }
        Printer printer = new Printer(terminal, json);
        try (Hub hub = client.get()) {
            try {
                hub.observe(this);
                terminal.note(start.apply(hub));
                print(printer);
            } finally {
                finished = true;
                room.release(CAPACITY_BYTES);
                printer.flush();
            }
        }
    }

    private void print(Printer printer) throws IOException, InterruptedException {
        long deadline = System.nanoTime() + (timeout == null ? Long.MAX_VALUE : timeout.toNanos());
        long printed = 0;
        while ((count == null || printed < count) && deadline - System.nanoTime() > 0) {
            if (items.isEmpty()) {
                printer.flush();
            }
            Object next = items.poll(deadline - System.nanoTime(), TimeUnit.NANOSECONDS);
            if (next instanceof Weighed weighed) {
                room.release(weighed.weight);
                weighed.item.print(printer);
                printed++;
            } else if (next instanceof WaypostException end) {
                throw end;
            } else if (next != null) {
                printer.note(next.toString());
            }
        }
        if (count != null && printed < count) {
            throw ErrorCode.TIMEOUT.because("Timed out with %d of %d messages.".formatted(printed, count));
        }
    }
}
