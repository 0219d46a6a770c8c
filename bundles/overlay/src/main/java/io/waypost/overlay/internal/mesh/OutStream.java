package io.waypost.overlay.internal.mesh;

import io.waypost.overlay.internal.routing.Node;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.function.LongConsumer;
import java.util.function.ObjLongConsumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * All that this hub sends to one other, in order. It keeps each parcel until that hub has it, and sends it again if it was
 * lost on the way. That hub grants more only while its own receivers have room. Guarded by the mesh.
 */
final class OutStream {

    /** The bytes that may be on their way, or there and not yet granted. */
    static final int WINDOW = 2 << 20;

    private static final int BYTES_AN_ACK = WINDOW / 8;
    private static final int PROBE_TICKS = 3;

    /** A parcel that has gone, and its position. */
    record Sent(long position, Parcel parcel) {

        long end() {
            return position + parcel.body.weight();
        }
    }

    final Node node;
    final int slot;
    final long id;

    private final LongConsumer budget;
    private final Deque<Parcel> state = new ArrayDeque<>(2);
    private final Deque<Parcel> data = new ArrayDeque<>(2);
    private final Deque<Sent> sent = new ArrayDeque<>(2);
    private boolean open;
    private long position;
    private long received;
    private long granted;
    private long lastFlagged;
    private int attempt;
    private int quietTicks;
    private int unansweredTicks;
    private long unrestrainedBytes;
    private volatile long backlogBytes;

    OutStream(Node node, int slot, long id, LongConsumer budget) {
        this.node = node;
        this.slot = slot;
        this.id = id;
        this.budget = budget;
    }

    /** Whether the other hub has answered. Nothing is sent before. */
    boolean isOpen() {
        return open;
    }

    void open() {
        open = true;
    }

    /** The clients' frames that the other hub does not have yet. Any thread may ask. */
    long backlogBytes() {
        return backlogBytes;
    }

    long unrestrainedBytes() {
        return unrestrainedBytes;
    }

    void add(Parcel parcel, boolean first) {
        Deque<Parcel> queue = parcel.kind == Kind.STATE ? state : data;
        if (first) {
            queue.addFirst(parcel);
        } else {
            queue.addLast(parcel);
        }
        parcel.streams.add(this);
        account(parcel, parcel.cost());
        budget.accept(parcel.hold());
    }

    @SuppressWarnings("NonAtomicVolatileUpdate") // Written under the lock, and read without it.
    private void account(Parcel parcel, long bytes) {
        unrestrainedBytes += parcel.restrained ? 0 : bytes;
        backlogBytes += parcel.kind == Kind.DATA ? bytes : 0;
    }

    private void release(Parcel parcel) {
        account(parcel, -parcel.cost());
        budget.accept(parcel.release());
    }

    /** What may go next within that window. State needs no grant, so that subscriptions pass a slow receiver's backlog. */
    @Nullable
    Parcel next(long window) {
        if (!open || position - received >= window) {
            return null;
        }
        return !state.isEmpty() ? state.peek() : position - granted < window ? data.peek() : null;
    }

    /** Takes what {@link #next} has returned as sent. */
    Stop take(Parcel parcel) {
        (parcel.kind == Kind.STATE ? state : data).removeFirst();
        Sent gone = new Sent(position, parcel);
        sent.add(gone);
        position = gone.end();
        boolean flagged = position - lastFlagged >= BYTES_AN_ACK;
        lastFlagged = flagged ? position : lastFlagged;
        return stop(gone.position, flagged);
    }

    Stop stop(long at, boolean flagged) {
        return new Stop(node, slot, id, at, attempt, flagged);
    }

    /** For an OPEN or a PROBE. */
    Stop end() {
        return stop(position, false);
    }

    /** Returns what must be sent again. */
    List<Sent> acknowledge(Stop ack, long newGrant) {
        unansweredTicks = 0;
        long before = received;
        received = Math.max(received, Math.min(position, ack.position()));
        granted = Math.max(granted, Math.min(received, newGrant));
        quietTicks = received > before ? 0 : quietTicks;
        while (!sent.isEmpty() && sent.getFirst().end() <= received) {
            release(sent.removeFirst().parcel);
        }
        // Whatever was on its way behind the loss says the same, and is of an earlier attempt by then.
        if (!ack.flagged() || ack.attempt() != attempt) {
            return List.of();
        }
        attempt++;
        return List.copyOf(sent);
    }

    /** Returns whether the other hub should be asked how far it is. A probe follows the data, so it finds only real losses. */
    boolean tick() {
        boolean waiting = !open || granted < position;
        quietTicks = waiting ? quietTicks + 1 : 0;
        unansweredTicks = waiting ? unansweredTicks + 1 : 0;
        return waiting && (quietTicks % PROBE_TICKS == 0 || (!open && quietTicks < PROBE_TICKS));
    }

    int unansweredTicks() {
        return unansweredTicks;
    }

    /** Gives everything up. It shows each parcel of clients' frames, with its end if it has gone and else with -1. */
    void abandon(ObjLongConsumer<Parcel> lost) {
        open = false;
        sent.stream()
                .filter(gone -> gone.parcel.kind == Kind.DATA)
                .forEach(gone -> lost.accept(gone.parcel, gone.end()));
        data.forEach(parcel -> lost.accept(parcel, -1));
        Stream.of(sent.stream().map(Sent::parcel), state.stream(), data.stream())
                .flatMap(each -> each)
                .forEach(this::release);
        sent.clear();
        state.clear();
        data.clear();
    }
}
