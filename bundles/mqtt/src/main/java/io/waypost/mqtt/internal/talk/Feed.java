package io.waypost.mqtt.internal.talk;

import io.waypost.bytes.ByteWriter;
import io.waypost.mqtt.internal.session.HubCalls;
import io.waypost.queued.QueueFrames;
import io.waypost.wire.Frames;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** One connection's consumer of a queue or mailbox. It says what has been sent and acknowledged once in each step. */
final class Feed {

    /** One of its messages. */
    record Job(Feed feed, long number, long offset, int attempt) {}

    final int inbox;
    final String queue;

    private final int window;
    private final ByteWriter settlements = new ByteWriter(0);

    private long begun;
    private long settled;
    private boolean changed;

    /** {@code window} is how many messages it may have unacknowledged. */
    Feed(int inbox, String queue, int window) {
        this.inbox = inbox;
        this.queue = queue;
        this.window = window;
    }

    CompletableFuture<Integer> start(HubCalls calls, int flags, String group, String filter) {
        return calls.request(
                Frames.CONSUME,
                out -> out.writeVarint(inbox)
                        .writeByte(flags)
                        .writeText(queue)
                        .writeText(group)
                        .writeText(filter)
                        .writeLong(0)
                        .writeLong(0)
                        .writeLong(window));
    }

    /** Returns whether that is its first change since the last {@link #report}, as does the next. */
    boolean begin(Job job) {
        begun = Math.max(begun, job.number);
        return change();
    }

    /** {@code failure} is null unless the client has refused it. */
    boolean settle(Job job, @Nullable String failure) {
        settled++;
        begun = Math.max(begun, job.number);
        write(settlements, failure == null ? QueueFrames.ACK : QueueFrames.RELEASE, job.number, job.offset);
        if (failure != null) {
            settlements.writeLong(QueueFrames.BACK_OFF).writeText(failure);
        }
        return change();
    }

    private boolean change() {
        boolean first = !changed;
        changed = true;
        return first;
    }

    /** Writes the settlements of a SETTLE. */
    void report(ByteWriter out) {
        write(out, QueueFrames.FLOW, begun, settled + window);
        out.write(settlements.array(), 0, settlements.size());
        settlements.clear();
        changed = false;
    }

    private void write(ByteWriter out, int verb, long number, long offset) {
        out.writeVarint(inbox).writeByte(verb).writeLong(number).writeLong(offset);
    }
}
