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
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Sorts a link's DELIVER, LETTER and JOBS frames into listeners' queues without decoding them. Neighbours in the read buffer that go to
 * the same listener are copied together, as one run. For the reading thread.
 */
final class Deliveries {

    /** A frame this large is a run of its own, so that its message can keep the array and need no second copy. */
    private static final int ALONE_BYTES = 2048;

    private static final Stamp NO_STAMP = new Stamp(new Sender("", "", "", ""), Instant.EPOCH, List.of());

    private final Standings standings;
    private final Supplier<String> ownAddress;
    private final List<ListenerQueue> fed = new ArrayList<>();
    private @Nullable Stamp stamp;
    private byte[] senderBytes = {};
    private byte @Nullable [] runBytes;
    private int runInbox;
    private int runStart;
    private int runEnd;
    private boolean runOwned;
    private boolean runIsSmallFrames;

    Deliveries(Standings standings, Supplier<String> ownAddress) {
        this.standings = standings;
        this.ownAddress = ownAddress;
    }

    void readStamp(ByteReader frame) {
        Instant time = Instant.ofEpochMilli(frame.readLong());
        if (stamp != null
                && Arrays.equals(senderBytes, 0, senderBytes.length, frame.array(), frame.position(), frame.limit())) {
            stamp = new Stamp(stamp.sender(), time, stamp.route());
        } else {
            senderBytes = Arrays.copyOfRange(frame.array(), frame.position(), frame.limit());
            stamp = stampOf(Sender.read(frame), frame, time, ownAddress.get());
        }
    }

    /** {@code laterHubs} holds the names of those that the message has passed after its first. */
    static Stamp stampOf(Sender sender, ByteReader laterHubs, Instant time, String receiver) {
        // What the hub itself sends has no address before the hub.
        List<String> route = new ArrayList<>(
                sender.address().isEmpty() ? List.of(sender.hub()) : List.of(sender.address(), sender.hub()));
        while (laterHubs.remaining() > 0) {
            route.add(laterHubs.readText());
        }
        route.add(receiver);
        return new Stamp(sender, time, List.copyOf(route));
    }

    Stamp stamp() {
        if (stamp == null) {
            throw ErrorCode.PROTOCOL.because("The hub sent a message with no stamp before it.");
        }
        return stamp;
    }

    @SuppressWarnings("ReferenceEquality") // A run lies in one array.
    void add(int inbox, byte[] bytes, int from, int to, boolean owned) {
        stamp();
        if (to - from >= ALONE_BYTES
                || bytes != runBytes
                || inbox != runInbox
                || from != runEnd
                || to - runStart > RunArrays.BYTES) {
            handOver();
            runBytes = bytes;
            runInbox = inbox;
            runStart = from;
            runOwned = owned;
            runIsSmallFrames = to - from < ALONE_BYTES;
        }
        runEnd = to;
    }

    /** Each job has a stamp of its own. */
    void addJobs(int inbox, byte[] bytes, int from, int to, boolean owned) {
        ListenerQueue queue = standings.queueOf(inbox);
        if (queue != null) {
            queue.add(NO_STAMP, owned ? bytes : Arrays.copyOfRange(bytes, from, to));
            fed.add(queue);
        }
    }

    void handOver() {
        byte[] bytes = runBytes;
        if (bytes != null) {
            runBytes = null;
            ListenerQueue queue = standings.queueOf(runInbox);
            if (queue != null) {
                if (runIsSmallFrames && runEnd - runStart > RunArrays.BYTES / 2) {
                    queue.addCopy(requireNonNull(stamp), bytes, runStart, runEnd);
                } else {
                    queue.add(requireNonNull(stamp), runOwned ? bytes : Arrays.copyOfRange(bytes, runStart, runEnd));
                }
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
