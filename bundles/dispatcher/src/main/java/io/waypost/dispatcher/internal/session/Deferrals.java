package io.waypost.dispatcher.internal.session;

import io.waypost.WaypostException;
import io.waypost.bytes.ByteWriter;
import io.waypost.dispatcher.Deferred;
import io.waypost.dispatcher.Outlet;
import io.waypost.dispatcher.internal.flow.Credit;
import io.waypost.dispatcher.internal.flow.Memory;
import io.waypost.message.Message;
import io.waypost.wire.Frames;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** Those of one session's requests that handlers will answer later, and the way by which they do. Any thread may call it. */
final class Deferrals implements Outlet {

    /** What a deferred request costs beyond its bytes. */
    private static final int OVERHEAD = 256;

    /** Credit keeps a client far below this, even with the shortest requests. */
    private static final long FLOOD_BYTES = 32L * Credit.WINDOW;

    private final HubSession session;
    private final AtomicLong weight = new AtomicLong();

    /** How many are unanswered since the last PING, and before it. A busy consumer is never without any. */
    private volatile AtomicInteger open = new AtomicInteger();

    private @Nullable AtomicInteger draining;

    Deferrals(HubSession session) {
        this.session = session;
    }

    /** {@code creditBytes} are given back to the client with the answer. */
    Deferred defer(int id, int creditBytes, int heldBytes) {
        Waiting waiting = new Waiting(id, creditBytes, heldBytes + OVERHEAD);
        charge(waiting.bytes);
        return waiting;
    }

    private void charge(long bytes) {
        weight.addAndGet(bytes);
        session.exchange.memory.charge(bytes);
    }

    /** Whether all that were deferred before a PING are answered. It is asked again for the same PING until it says yes. */
    boolean haveDrained() {
        if (draining == null) {
            draining = open;
            open = new AtomicInteger();
        }
        if (draining.get() > 0) {
            return false;
        }
        draining = null;
        return true;
    }

    /** Whether reading must stop until some are answered. */
    boolean isFlooded() {
        long bytes = weight.get();
        return bytes > FLOOD_BYTES || (bytes > 0 && session.exchange.memory.isExhausted());
    }

    @Override
    public boolean hasRoom() {
        return session.isOpen() && session.level() == Memory.Level.ROOM;
    }

    @Override
    public void add(ByteWriter frames, int messages) {
        session.line.outbox.add(frames, messages);
    }

    @Override
    public void flush() {
        session.line.connection.flush();
        // A client that does not read its answers is held by its own outbox.
        session.valve.holdIfFull(session.credit);
        session.credit.renew();
        session.lane.resume();
    }

    private final class Waiting implements Deferred {

        private final AtomicInteger counted = open;
        private final int id;
        private final int creditBytes;
        private final int bytes;

        Waiting(int id, int creditBytes, int bytes) {
            this.id = id;
            this.creditBytes = creditBytes;
            this.bytes = bytes;
            counted.incrementAndGet();
        }

        @Override
        public Outlet outlet() {
            return Deferrals.this;
        }

        @Override
        public void confirm(int count) {
            if (id != Frames.UNCONFIRMED) {
                ByteWriter frame = Batch.confirmation(new ByteWriter(16), id, count);
                session.line.outbox.add(frame.array(), frame.size());
            }
            end();
        }

        @Override
        public void reply(Message answer) {
            byte[] frame = Answers.reply(id, answer);
            session.line.outbox.add(frame, frame.length);
            end();
        }

        @Override
        public void refuse(WaypostException reason) {
            byte[] frame = session.answers.refusal(id, reason, Answers.NO_ORIGINAL);
            session.line.outbox.add(frame, frame.length);
            end();
        }

        private void end() {
            session.credit.take(creditBytes);
            charge(-bytes);
            counted.decrementAndGet();
        }
    }
}
