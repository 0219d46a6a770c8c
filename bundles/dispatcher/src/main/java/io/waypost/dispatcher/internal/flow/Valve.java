package io.waypost.dispatcher.internal.flow;

import io.waypost.time.Ticker;
import java.util.BitSet;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Holds the credit of those who send to a full queue, and judges when the queue's owner has to be shed. Any thread may
 * hold and release; one thread ticks.
 */
public final class Valve {

    /** The queue that a valve guards. It answers without a lock that a sender could hold. */
    public interface Gauge {

        Memory.Level level();

        /** A number that changes whenever the queue drains at all. */
        long progress();
    }

    private final Gauge gauge;
    private final Set<Credit> held = new HashSet<>();
    private volatile boolean holding;
    private final BitSet harmfulTicks = new BitSet(0);
    private int tickInWindow;
    private int stalledTicks;
    private long lastProgress;

    public Valve(Gauge gauge) {
        this.gauge = gauge;
    }

    private boolean isFull() {
        return gauge.level() != Memory.Level.ROOM;
    }

    boolean isBrimming() {
        return gauge.level() == Memory.Level.BRIMMING;
    }

    public void holdIfFull(Credit sender) {
        if (isFull()) {
            synchronized (this) {
                held.add(sender);
                sender.holdBy(this);
                holding = true;
            }
            // The queue may have drained just before the hold was in place.
            releaseIfRoom();
        }
    }

    public void releaseIfRoom() {
        if (!holding || isFull()) {
            return;
        }
        List<Credit> released;
        synchronized (this) {
            released = List.copyOf(held);
            released.forEach(sender -> sender.releaseBy(this));
            held.clear();
            holding = false;
        }
        released.forEach(Credit::renew);
    }

    /** Returns why the owner must be shed now, or null. */
    public @Nullable String tick(int stallSeconds) {
        int patience = stallSeconds * Ticker.TICKS_A_SECOND;
        boolean full = isFull();
        long progress = full ? gauge.progress() : lastProgress;
        stalledTicks = full && progress == lastProgress ? stalledTicks + 1 : 0;
        lastProgress = progress;
        tickInWindow = (tickInWindow + 1) % (2 * patience);
        harmfulTicks.set(tickInWindow, full && keepsOthersWaiting());
        releaseIfRoom();

        if (stalledTicks >= patience) {
            return forgive("was full and drained nothing for %d s".formatted(stallSeconds));
        }
        if (harmfulTicks.cardinality() >= patience) {
            return forgive("was full and, for %d s in %d, held up a sender that has other receivers"
                    .formatted(stallSeconds, 2 * stallSeconds));
        }
        return null;
    }

    private String forgive(String offence) {
        stalledTicks = 0;
        harmfulTicks.clear();
        return offence;
    }

    private synchronized boolean keepsOthersWaiting() {
        return held.stream().anyMatch(Credit::keepsIdleReceiverWaiting);
    }
}
