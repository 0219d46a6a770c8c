package io.waypost.client.internal;

import io.waypost.ErrorCode;
import io.waypost.bytes.ByteWriter;
import io.waypost.queued.QueueFrames;
import io.waypost.transport.Connection;
import io.waypost.wire.Frames;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What one client's consumers have to say, until the connection takes it. It needs no credit, so it passes requests that
 * wait, and it gathers while the connection is busy. Any thread may call it.
 */
final class Settlements {

    /** Of every SETTLE, and of no other request. */
    static final int ID = Integer.MAX_VALUE;

    /** One consumer's progress, of which only the latest is sent. Guarded by the lock of its settlements. */
    static final class Flow {

        private final int inbox;
        private long begun;
        private long limit;
        private boolean changed;

        Flow(int inbox) {
            this.inbox = inbox;
        }
    }

    /** SETTLE frames, of which the last is still open. */
    private static final class Run {

        private static final int FRAME_BYTES = 64 * 1024;

        private final ByteWriter out = new ByteWriter();

        private int start;
        private int frames;

        ByteWriter add(int inbox, int verb, long number, long offset) {
            if (out.size() == 0 || out.size() - start > FRAME_BYTES) {
                finish();
                start = Frames.begin(out, Frames.SETTLE);
                out.writeVarint(ID);
                frames++;
            }
            return out.writeVarint(inbox).writeByte(verb).writeLong(number).writeLong(offset);
        }

        ByteWriter finish() {
            if (out.size() > 0) {
                Frames.end(out, start);
            }
            return out;
        }
    }

    private final List<Flow> flows = new ArrayList<>();
    private Run settled = new Run();
    private @Nullable Connection connection;
    private boolean signalled;
    private int unconfirmed;
    private boolean lost;

    /** What was meant for an earlier connection means nothing on another. */
    synchronized void use(@Nullable Connection next) {
        lost |= unconfirmed + settled.frames > 0;
        unconfirmed = 0;
        connection = next;
        settled = new Run();
        signalled = false;
    }

    synchronized void answered(boolean refused) {
        lost |= refused;
        unconfirmed = Math.max(0, unconfirmed - 1);
    }

    /** For a job that is settled when its connection or consumer has gone. */
    synchronized void drop() {
        lost = true;
    }

    /** Fails if any may have been lost since the last call. */
    synchronized void throwIfLost() {
        if (lost) {
            lost = false;
            throw ErrorCode.DISCONNECTED.because(
                    "Some jobs were settled as their connection or consumer ended, and may come again.");
        }
    }

    synchronized void flow(Flow flow, long begun, long limit) {
        flow.begun = begun;
        flow.limit = limit;
        if (!flow.changed) {
            flow.changed = true;
            flows.add(flow);
        }
    }

    synchronized void add(int inbox, int verb, ClientJob job, long millis, String reason) {
        ByteWriter out = settled.add(inbox, verb, job.number, job.offset);
        if (verb == QueueFrames.RELEASE || verb == QueueFrames.EXTEND) {
            out.writeLong(millis);
        }
        if (verb == QueueFrames.RELEASE || verb == QueueFrames.REJECT) {
            out.writeText(QueueFrames.shortened(reason));
        }
    }

    /** Has the connection take what there is. */
    void signal() {
        Connection idle;
        synchronized (this) {
            idle = signalled || isEmpty() ? null : connection;
            signalled |= idle != null;
        }
        if (idle != null) {
            idle.flush();
        }
    }

    private boolean isEmpty() {
        return flows.isEmpty() && settled.out.size() == 0;
    }

    /** Returns whole frames, or null. A message is said to have begun before it is settled. */
    synchronized byte @Nullable [] take(Connection taker) {
        if (!taker.equals(connection)) {
            return null;
        }
        if (isEmpty()) {
            signalled = false;
            return null;
        }
        Run progress = new Run();
        for (Flow flow : flows) {
            progress.add(flow.inbox, QueueFrames.FLOW, flow.begun, flow.limit);
            flow.changed = false;
        }
        flows.clear();
        unconfirmed += progress.frames + settled.frames;
        ByteWriter rest = settled.finish();
        settled = new Run();
        return progress.finish().write(rest.array(), 0, rest.size()).toArray();
    }
}
