package io.waypost.mqtt.internal.talk;

import static java.util.Objects.requireNonNull;

import io.waypost.bytes.ByteReader;
import io.waypost.bytes.ByteWriter;
import io.waypost.dispatcher.access.Operation;
import io.waypost.message.Envelope;
import io.waypost.message.Message;
import io.waypost.message.MessageJson;
import io.waypost.mqtt.internal.packet.Messages;
import io.waypost.mqtt.internal.packet.Packets;
import io.waypost.mqtt.internal.packet.Reason;
import io.waypost.mqtt.internal.session.MqttSession;
import io.waypost.mqtt.internal.session.Subscription;
import io.waypost.mqtt.internal.session.Target;
import io.waypost.peer.PeerNames;
import io.waypost.queued.Entry;
import io.waypost.queued.EntryCodec;
import io.waypost.text.Printable;
import io.waypost.topic.TopicName;
import io.waypost.topic.TopicPattern;
import io.waypost.wire.Frames;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Turns what the hub delivers into one client's messages, by the subscriptions that it has just now. */
final class Deliveries {

    /** The inboxes of live messages and of the session's queue. A subscription's number is above these, and is its inbox. */
    static final int LIVE_INBOX = 0;

    static final int SESSION_INBOX = 1;

    final Map<Integer, Subscription> byNumber = new HashMap<>(2);
    final Map<Integer, Feed> feeds = new HashMap<>(0);
    final StoredMatches stored = new StoredMatches();
    final int windowSize;

    /** How many requests for retained messages the hub has not finished. */
    int recalls;

    private final Conversation conversation;
    private final Window window;
    private final ByteReader spare = new ByteReader();

    Deliveries(Conversation conversation, MqttSession session, int windowSize) {
        this.conversation = conversation;
        this.windowSize = windowSize;
        this.window = new Window(conversation, session, windowSize);
    }

    void begin() {
        window.begin();
    }

    boolean isReady() {
        return window.isClear();
    }

    boolean hasResumed() {
        return window.hasResumed();
    }

    void hear(int type, int packetId, int code) {
        window.hear(type, packetId, code);
    }

    void endStep() {
        window.report();
    }

    Optional<String> queueOf(int inbox) {
        return Optional.ofNullable(feeds.get(inbox)).map(feed -> feed.queue);
    }

    /** Takes a DELIVER. */
    void live(ByteReader frame) {
        frame.readVarint();
        int count = frame.readVarint();
        Subscription first = byNumber.get(frame.readVarint());
        if (count == 1 && first != null && window.isClear() && passPlain(first, frame)) {
            return;
        }
        List<Subscription> matches = new ArrayList<>(count);
        Optional.ofNullable(first).ifPresent(matches::add);
        for (int i = 1; i < count; i++) {
            Optional.ofNullable(byNumber.get(frame.readVarint()))
                    .filter(match -> !matches.contains(match))
                    .ifPresent(matches::add);
        }
        if (!matches.isEmpty()) {
            window.add(Outgoing.of(frame.readText(), Message.readChecked(frame, null), matches, null));
        }
    }

    /** The usual message, which is at QoS 0 and has no properties, is copied with nothing decoded. */
    private boolean passPlain(Subscription match, ByteReader frame) {
        byte[] bytes = frame.array();
        int topicFrom = spare.wrap(bytes, frame.position(), frame.limit()).skipSized();
        int topicTo = spare.position();
        int envelope = spare.readVarint();
        spare.skip(envelope);
        int body = spare.skipSized();
        boolean hasAttributes = body < spare.position();
        body = spare.position();
        int flags = Envelope.flagsAt(spare, bytes, topicTo);
        spare.release();
        Packets packets = conversation.packets();
        int length = 2 + topicTo - topicFrom + (packets.isVersion5() ? 1 : 0) + frame.limit() - body;
        if (envelope != (flags == 0 ? 0 : 3)
                || (flags & ~Envelope.QOS) != 0
                || Math.min(match.qos(), Messages.qosOf(flags)) > 0
                || (packets.isVersion5()
                        && (hasAttributes
                                || match.identifier() > 0
                                || conversation.aliases().areWanted()))
                || !packets.fits(length)) {
            return false;
        }
        ByteWriter out = Packets.writeShort(
                        Packets.begin(conversation.out(), Packets.PUBLISH, 0, length), topicTo - topicFrom)
                .write(bytes, topicFrom, topicTo);
        if (packets.isVersion5()) {
            out.writeByte(0);
        }
        out.write(bytes, body, frame.limit());
        return true;
    }

    /** Takes a JOBS. */
    void jobs(ByteReader frame) {
        Feed feed = feeds.get(frame.readVarint());
        long number = frame.readLong();
        EntryCodec codec = new EntryCodec();
        while (feed != null && frame.remaining() > 0) {
            Feed.Job job = new Feed.Job(feed, number++, frame.readLong(), frame.readVarint());
            Entry entry = codec.read(frame);
            if (feed.inbox == SESSION_INBOX) {
                fromSession(job, entry);
            } else {
                fromOtherQueue(job, entry, requireNonNull(byNumber.get(feed.inbox)));
            }
        }
    }

    private boolean mayRead(Entry entry) {
        return conversation
                .wire
                .visit()
                .session()
                .permissions()
                .allows(Operation.SUBSCRIBE, TopicName.of(entry.topic()));
    }

    private void fromSession(Feed.Job job, Entry entry) {
        List<Subscription> matches =
                stored.find(entry, conversation.wire.visit().session().sender());
        Outgoing message = Outgoing.of(entry.topic(), entry.message(), matches, job);
        if (!mayRead(entry)) {
            conversation.shared.denied.increment();
            window.pass(job, null);
        } else if (!matches.isEmpty()) {
            window.add(message);
        } else if (job.attempt() > 1) {
            // A delivery that has begun is completed, even after an UNSUBSCRIBE.
            window.add(message.atQos(Messages.qosOf(entry.message().flags())));
        } else {
            window.pass(job, null);
        }
    }

    private void fromOtherQueue(Feed.Job job, Entry entry, Subscription match) {
        Target target = match.target();
        if (target.kind() != Target.Kind.SHARED) {
            String topic = (target.kind() == Target.Kind.QUEUE ? Target.QUEUE : Target.MAILBOX) + target.name();
            window.add(new Outgoing(topic, entry.message(), 1, false, List.of(match), job));
        } else if (mayRead(entry)) {
            window.add(Outgoing.of(entry.topic(), entry.message(), List.of(match), job));
        } else {
            throw Reason.NOT_AUTHORIZED.because(
                    "The rules no longer let this client read all of %s.".formatted(Printable.quote(match.text())));
        }
    }

    /** Takes a LETTER of a watch. */
    void presence(ByteReader frame) {
        Subscription match = byNumber.get(frame.readVarint());
        frame.readLong();
        Message report = Message.readChecked(frame, null);
        if (match == null) {
            return;
        }
        TopicPattern pattern = new TopicPattern(match.target().name().substring(1));
        for (Message peer : report.groups(report.has("peers") ? "peers" : "changes")) {
            String topic = Target.PRESENCE + PeerNames.asTopic(Printable.escape(peer.string("name")));
            Map<String, @Nullable Object> fields = new TreeMap<>(peer.attributes());
            fields.putIfAbsent("event", "present");
            fields.remove("route");
            if (pattern.covers(new TopicPattern(topic.substring(1)))) {
                window.add(new Outgoing(
                        topic,
                        Message.builder()
                                .contentType("application/json")
                                .text(MessageJson.valueToText(fields))
                                .build(),
                        0,
                        false,
                        List.of(match),
                        null));
            }
        }
    }

    /** Gives back what has not been acknowledged. */
    CompletableFuture<Integer> cancel(int inbox) {
        window.report();
        feeds.remove(inbox);
        return conversation.calls.request(Frames.CANCEL, out -> out.writeVarint(inbox));
    }

    @SuppressWarnings("FutureReturnValueIgnored") // The end of the visit does the same.
    void cancelFeeds() {
        window.close();
        List.copyOf(feeds.keySet()).forEach(this::cancel);
    }
}
