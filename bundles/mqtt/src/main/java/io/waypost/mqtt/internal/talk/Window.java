package io.waypost.mqtt.internal.talk;

import static java.util.Objects.requireNonNull;

import io.waypost.mqtt.internal.packet.Packets;
import io.waypost.mqtt.internal.packet.Reason;
import io.waypost.mqtt.internal.packet.Refusal;
import io.waypost.mqtt.internal.session.Flight;
import io.waypost.mqtt.internal.session.MqttSession;
import io.waypost.queued.QueueNames;
import io.waypost.wire.Frames;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Sends one client its messages in order, as far as it has room, and sees each through its acknowledgements.
 *
 * <p>A message from the session's own queue has a packet identifier that follows from its offset, so it has the same one after a
 * reconnection or a crash with nothing stored. All others take theirs from the upper half.
 */
@SuppressWarnings("FutureReturnValueIgnored") // Each callback on a future handles both outcomes.
final class Window {

    private static final int HALF = 32_767;

    /** A session keeps no more of the packets that came from no queue. */
    private static final int MOST_KEPT_BYTES = 64 * 1024;

    /** A message from a queue that has been sent. */
    private static final class Leased {

        final Feed.Job job;
        final int qos;
        boolean received;
        boolean released;

        Leased(Feed.Job job, int qos) {
            this.job = job;
            this.qos = qos;
        }
    }

    private final Conversation conversation;
    private final MqttSession session;
    private final int size;
    private final Deque<Outgoing> due = new ArrayDeque<>(0);
    private final Deque<Integer> toRepeat = new ArrayDeque<>(0);
    private final Map<Integer, Leased> leased = new HashMap<>(0);
    private final List<Feed> changed = new ArrayList<>(0);
    private final List<Feed.Job> completed = new ArrayList<>(0);

    private int lastId = HALF;
    private int keptBytes;
    private boolean resumed;

    Window(Conversation conversation, MqttSession session, int size) {
        this.conversation = conversation;
        this.session = session;
        this.size = size;
    }

    /** Sends again what an earlier connection left unacknowledged. */
    void begin() {
        session.flights.values().removeIf(flight -> !flight.released() && flight.message() == null);
        session.flights.forEach((id, flight) -> {
            keptBytes += flight.size();
            toRepeat.add(id);
        });
        advance();
    }

    boolean isClear() {
        return due.isEmpty() && toRepeat.isEmpty();
    }

    /** Whether it has become clear since it was last asked. */
    boolean hasResumed() {
        boolean was = resumed;
        resumed = false;
        return was;
    }

    void add(Outgoing message) {
        if (!isClear() || !send(message)) {
            due.add(message);
        }
    }

    private void advance() {
        if (isClear()) {
            return;
        }
        while (!toRepeat.isEmpty() && inFlight() < size) {
            repeat(toRepeat.removeFirst());
        }
        while (toRepeat.isEmpty() && !due.isEmpty() && send(due.getFirst())) {
            due.removeFirst();
        }
        resumed |= isClear();
    }

    private int inFlight() {
        return leased.size() + session.flights.size() - toRepeat.size();
    }

    private void repeat(int id) {
        Flight flight = requireNonNull(session.flights.get(id));
        if (flight.released()) {
            sendRelease(id, Reason.SUCCESS);
        } else {
            Outgoing again = Outgoing.of(flight.topic(), requireNonNull(flight.message()), flight.matches(), null);
            if (!again.writeTo(conversation.out(), conversation.packets(), conversation.aliases(), id, true)) {
                conversation.shared.tooLarge.increment();
                keptBytes -= flight.size();
                session.flights.remove(id);
            }
        }
    }

    /** Returns false if it has to wait. */
    private boolean send(Outgoing message) {
        Feed.Job job = message.job();
        boolean own = job != null && job.feed().inbox == Deliveries.SESSION_INBOX;
        boolean again = job != null && own && job.attempt() > 1;
        boolean released = job != null && again && session.isReleased(idOf(job), job.offset());
        boolean needsId = released || message.qos() > 0;
        if (needsId && (inFlight() >= size || keptBytes > MOST_KEPT_BYTES)) {
            return false;
        }
        int id = !needsId ? 0 : job != null && own ? idOf(job) : freeId();
        if (id > 0 && leased.containsKey(id)) {
            return false;
        }

        if (job != null && released) {
            Leased known = lease(id, job, 2);
            known.received = true;
            known.released = true;
            sendRelease(id, Reason.SUCCESS);
        } else if ((message.hasExpired() && !again)
                || !message.writeTo(conversation.out(), conversation.packets(), conversation.aliases(), id, again)) {
            (message.hasExpired() && !again ? conversation.shared.expired : conversation.shared.tooLarge).increment();
            pass(job, "It has expired, or is too large for its MQTT consumer.");
        } else if (job != null && id > 0) {
            lease(id, job, message.qos());
        } else if (id > 0) {
            Flight flight = new Flight(
                    message.qos(),
                    message.topic(),
                    session.persists() ? message.message() : null,
                    message.matches(),
                    false);
            keptBytes += flight.size();
            session.flights.put(id, flight);
        } else {
            pass(job, null);
        }
        return true;
    }

    private static int idOf(Feed.Job job) {
        return (int) (job.offset() % HALF) + 1;
    }

    private int freeId() {
        do {
            lastId = lastId == Packets.LONGEST_FIELD ? HALF + 1 : lastId + 1;
        } while (leased.containsKey(lastId) || session.flights.containsKey(lastId));
        return lastId;
    }

    private Leased lease(int id, Feed.Job job, int qos) {
        Leased added = new Leased(job, qos);
        leased.put(id, added);
        if (job.feed().begin(job)) {
            changed.add(job.feed());
        }
        return added;
    }

    /** Settles a message that needs no acknowledgement. A failure counts only in a queue that users can see to. */
    void pass(Feed.@Nullable Job job, @Nullable String failure) {
        if (job != null && job.feed().settle(job, QueueNames.isGateways(job.feed().queue) ? null : failure)) {
            changed.add(job.feed());
        }
    }

    /** Takes a PUBACK, PUBREC or PUBCOMP. */
    void hear(int type, int id, int code) {
        Leased job = leased.get(id);
        Flight flight = job == null ? session.flights.get(id) : null;
        if (job != null) {
            hearOfJob(type, id, code, job);
        } else if (flight != null) {
            hearOfFlight(type, id, code, flight);
        } else if (type == Packets.PUBREC && !Reason.isFailure(code)) {
            sendRelease(id, Reason.PACKET_ID_NOT_FOUND);
        }
        advance();
    }

    /** Returns whether that packet is the last for its message. */
    private static boolean ends(int type, int code, int qos, boolean released) {
        if ((type == Packets.PUBACK) != (qos == 1) || (type == Packets.PUBCOMP && !released)) {
            throw Reason.PROTOCOL_ERROR.because(
                    "A packet of type %d is not the answer that a message at QoS %d awaits.".formatted(type, qos));
        }
        return type != Packets.PUBREC || Reason.isFailure(code);
    }

    private void hearOfJob(int type, int id, int code, Leased sent) {
        if (ends(type, code, sent.qos, sent.received)) {
            leased.remove(id);
            pass(
                    sent.job,
                    Reason.isFailure(code)
                            ? "Its MQTT consumer answered with the reason code 0x%X.".formatted(code)
                            : null);
            if (sent.received) {
                completed.add(sent.job);
            }
        } else if (sent.released) {
            sendRelease(id, Reason.SUCCESS);
        } else if (!sent.received) {
            sent.received = true;
            conversation.wire.adopt(session.release(id, sent.job.offset())).whenComplete((done, failure) -> {
                if (failure != null) {
                    conversation.fail(Refusal.of(failure, Reason.UNSPECIFIED));
                }
                sent.released = true;
                sendRelease(id, Reason.SUCCESS);
            });
        }
    }

    private void hearOfFlight(int type, int id, int code, Flight flight) {
        boolean last = ends(type, code, flight.qos(), flight.released());
        keptBytes -= flight.size();
        toRepeat.remove(id);
        if (last) {
            session.flights.remove(id);
        } else {
            session.flights.put(id, Flight.RELEASED);
            sendRelease(id, Reason.SUCCESS);
        }
    }

    private void sendRelease(int id, Reason reason) {
        conversation.packets().acknowledge(conversation.out(), Packets.PUBREL, id, reason, "");
    }

    /** Tells the queues what has been sent and acknowledged. A release is forgotten only once its queue has heard. */
    void report() {
        if (changed.isEmpty()) {
            return;
        }
        List<Feed.Job> releases = List.copyOf(completed);
        completed.clear();
        conversation
                .calls
                .request(Frames.SETTLE, out -> changed.forEach(feed -> feed.report(out)))
                .thenRun(() -> releases.forEach(job -> session.forgetRelease(idOf(job), job.offset())));
        changed.clear();
    }

    /** For a connection that is ending. */
    void close() {
        due.clear();
        toRepeat.clear();
        if (keptBytes > 2 * MOST_KEPT_BYTES) {
            session.flights.values().removeIf(flight -> flight.size() > MOST_KEPT_BYTES);
        }
    }
}
