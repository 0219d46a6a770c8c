package io.waypost.dispatcher.internal.flow;

import io.waypost.wire.Frames;
import java.util.HashSet;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;

/**
 * How many bytes of requests one client may send. The limit moves on as its requests are handled, unless a {@link Valve}
 * holds it. Any thread may call it.
 */
public final class Credit {

    /** A receiver of this sender's messages. */
    public interface Receiver {

        /** Whether it has taken all that it was sent. */
        boolean isIdle();
    }

    public static final int WINDOW = 2 << 20;

    private static final int RECEIVERS_KEPT = 64;

    private final Consumer<byte[]> client;
    private final BooleanSupplier owesIdleAsker;
    private final Set<Valve> holders = new HashSet<>();
    private final Set<Receiver> receivers = new HashSet<>();
    private volatile boolean held;
    private long taken;
    private long limit;

    /**
     * Starts with none.
     *
     * @param client sends a frame to the client
     * @param owesIdleAsker whether someone who has taken all that it was sent awaits this client's answer
     */
    public Credit(Consumer<byte[]> client, BooleanSupplier owesIdleAsker) {
        this.owesIdleAsker = owesIdleAsker;
        this.client = client;
    }

    public synchronized void take(long bytes) {
        taken += bytes;
    }

    /** The bytes of requests that have been handled. */
    public synchronized long taken() {
        return taken;
    }

    /** Sends a new limit once half the window is used, if nothing holds it. */
    public void renew() {
        long renewed;
        synchronized (this) {
            if (held || limit - taken > WINDOW / 2) {
                return;
            }
            limit = taken + WINDOW;
            renewed = limit;
        }
        client.accept(Frames.frame(Frames.CREDIT, out -> out.writeLong(renewed)));
    }

    public boolean isHeld() {
        return held;
    }

    /** Whether the client has gone so far past its limit that it cannot be heeding it. */
    public synchronized boolean isOverdrawn(long more) {
        return taken + more > limit + WINDOW;
    }

    /** Whether the next request must wait although it has arrived. */
    public synchronized boolean isBlocked() {
        return held && (isOverdrawn(0) || holders.stream().anyMatch(Valve::isBrimming));
    }

    /** Remembers who else is kept waiting while this sender is held. */
    public synchronized void sawReceiver(Receiver receiver) {
        if (receivers.size() < RECEIVERS_KEPT) {
            receivers.add(receiver);
        }
    }

    synchronized boolean keepsIdleReceiverWaiting() {
        return (taken >= limit || isBlocked())
                && (receivers.stream().anyMatch(Receiver::isIdle) || owesIdleAsker.getAsBoolean());
    }

    synchronized void holdBy(Valve valve) {
        if (!held) {
            receivers.clear();
        }
        holders.add(valve);
        held = true;
    }

    synchronized void releaseBy(Valve valve) {
        holders.remove(valve);
        held = !holders.isEmpty();
    }
}
