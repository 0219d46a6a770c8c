package io.waypost.client.internal;

import static java.util.Objects.requireNonNull;

import io.waypost.ErrorCode;
import io.waypost.bytes.ByteReader;
import io.waypost.message.Sender;
import io.waypost.message.Stamp;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Sorts a link's DELIVER frames into listeners' queues without decoding them. Neighbours in the read buffer that go to
 * the same listener are copied together, as one run. For the reading thread.
 */
final class Deliveries {

    /** A frame this large is a run of its own, so that its message can keep the array and need no second copy. */
    private static final int ALONE_BYTES = 2048;

    private final Subscriptions subscriptions;
    private final List<ListenerQueue> fed = new ArrayList<>();
    private @Nullable Stamp stamp;
    private byte[] senderBytes = {};
    private byte @Nullable [] runBytes;
    private int runInbox;
    private int runStart;
    private int runEnd;
    private boolean runOwned;

    Deliveries(Subscriptions subscriptions) {
        this.subscriptions = subscriptions;
    }

    void readStamp(ByteReader frame) {
        Instant time = Instant.ofEpochMilli(frame.readLong());
        if (stamp != null
                && Arrays.equals(senderBytes, 0, senderBytes.length, frame.array(), frame.position(), frame.limit())) {
            stamp = new Stamp(stamp.sender(), time);
        } else {
            senderBytes = Arrays.copyOfRange(frame.array(), frame.position(), frame.limit());
            stamp = new Stamp(new Sender(frame.readText(), frame.readText(), frame.readText()), time);
        }
    }

    void add(int inbox, byte[] bytes, int from, int to, boolean owned) {
        if (stamp == null) {
            throw ErrorCode.PROTOCOL.because("The hub sent a delivery with no stamp before it.");
        }
        if (to - from >= ALONE_BYTES || bytes != runBytes || inbox != runInbox || from != runEnd) {
            handOver();
            runBytes = bytes;
            runInbox = inbox;
            runStart = from;
            runOwned = owned;
        }
        runEnd = to;
    }

    void handOver() {
        byte[] bytes = runBytes;
        if (bytes != null) {
            runBytes = null;
            ListenerQueue queue = subscriptions.queueOf(runInbox);
            if (queue != null) {
                queue.add(requireNonNull(stamp), runOwned ? bytes : Arrays.copyOfRange(bytes, runStart, runEnd));
                fed.add(queue);
            }
        }
    }

    /** Waking a listener costs system calls, so it is done when the read is used up. */
    void endOfRead() {
        handOver();
        fed.forEach(ListenerQueue::wake);
        fed.clear();
    }
}
