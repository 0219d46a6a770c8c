package io.waypost.overlay.internal.mesh;

import static java.util.Objects.requireNonNull;

import io.waypost.ErrorCode;
import io.waypost.WaypostException;
import io.waypost.bytes.ByteReader;
import io.waypost.bytes.ByteWriter;
import io.waypost.dispatcher.access.Operation;
import io.waypost.dispatcher.access.Permissions;
import io.waypost.dispatcher.hubs.HubLink;
import io.waypost.peer.Located;
import io.waypost.peer.PeerNames;
import io.waypost.queued.QueueFrames;
import io.waypost.text.Printable;
import io.waypost.topic.TopicName;
import io.waypost.topic.TopicPattern;
import io.waypost.wire.Frames;
import io.waypost.wire.HubFrames;
import io.waypost.wire.Names;
import java.nio.ByteBuffer;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Takes from a packet what is not for some of its stops, and what the link that it came by may not bring in or the next
 * may not take out. A request that is taken out leaves its refusal behind, which its destination sends back. It is used
 * once.
 */
final class Sieve implements Body.Visitor {

    /** What a sieve must know of its hub. */
    interface Hub {

        String name();

        /** The name of the client that has an address here or, if it is located, elsewhere. */
        Optional<String> nameAt(String address);

        void barred(WaypostException reason);
    }

    private static final int MOST_REASON_BYTES = 4096;

    private final Hub hub;
    private final Packet packet;
    private final byte[] bytes;
    private final @Nullable Gate in;
    private final @Nullable Gate out;
    private final BitSet slots = new BitSet();
    private final TopicName topic = new TopicName();
    private final ByteWriter kept;
    private final boolean keepsAudiences;
    private boolean wanted = true;
    private int reasonBytes;

    /** Where the frames are that go before the next one that is kept, or -1. A sender's name leaves only with a message. */
    private int audienceAt = -1;

    private int speakerAt = -1;

    private Sieve(Hub hub, Packet packet, List<Stop> stops, @Nullable Gate in, @Nullable Gate out) {
        this.hub = hub;
        this.packet = packet;
        this.bytes = packet.body().bytes();
        this.in = in == null || in.bringsAll() ? null : in;
        this.out = out;
        this.kept = new ByteWriter(packet.body().size());
        this.keepsAudiences = packet.body().has(Body.MIXED) && stops.size() > 1;
        stops.forEach(stop -> slots.set(stop.slot()));
    }

    /** {@code in} is null for a packet from this hub, and {@code out} for one to it. */
    static Body sift(Hub hub, Packet packet, List<Stop> stops, @Nullable Gate in, @Nullable Gate out) {
        Body body = packet.body();
        boolean whole = switch (packet.kind()) {
            case DATA ->
                !body.has(Body.MIXED)
                        && (in == null || in.bringsAll())
                        && (out == null || (out.takesAll() && out.fits(body.size())));
            case STATE -> out == null || out.listsAll();
            default -> true;
        };
        if (whole) {
            return body;
        }
        Sieve sieve = new Sieve(hub, packet, stops, in, out);
        body.forEach(packet.kind() == Kind.DATA ? sieve : sieve::state);
        return new Body(
                sieve.kept.array(),
                0,
                sieve.kept.size(),
                sieve.keepsAudiences ? body.flags() : body.flags() & ~Body.MIXED,
                body.weight());
    }

    private void state(int type, int start, ByteReader frame) {
        String origin = packet.origin().name();
        if (type != StateFrames.PEER
                || requireNonNull(out)
                        .allows(Operation.LIST, seenHere(new Located(origin, frame.readText()).toString()))) {
            kept.write(bytes, start, frame.limit());
        }
    }

    @Override
    public void frame(int type, int start, ByteReader frame) {
        if (type == Body.AUDIENCE && packet.body().has(Body.MIXED)) {
            wanted = BitSet.valueOf(ByteBuffer.wrap(bytes, frame.position(), frame.remaining()))
                    .intersects(slots);
            audienceAt = start;
        } else if (type == HubFrames.SPEAKER) {
            speakerAt = start;
        } else if (wanted) {
            int id = frame.readVarint();
            switch (type) {
                case Frames.PUBLISH, HubFrames.MISSED -> publication(type, start, frame);
                case HubFrames.TRACE -> probe(id, start, frame);
                case Frames.SEND, Frames.ASK -> letter(type, id, start, frame);
                case Frames.PUT, HubFrames.FORWARD -> put(type, id, start, frame);
                case Frames.CONFIRM,
                        Frames.REPLY,
                        Frames.RESPONSE,
                        Frames.REFUSAL,
                        HubFrames.BOUNCE,
                        HubFrames.BARRED -> answer(id, start, frame);
                default -> throw ErrorCode.PROTOCOL.because("A packet holds a frame of type %d.".formatted(type));
            }
        }
    }

    private ByteWriter next() {
        if (audienceAt >= 0 && keepsAudiences) {
            copyFrame(audienceAt);
        }
        if (speakerAt >= 0) {
            copyFrame(speakerAt);
        }
        audienceAt = -1;
        speakerAt = -1;
        return kept;
    }

    private void copyFrame(int start) {
        kept.write(bytes, start, start + Frames.LENGTH_BYTES + ByteReader.intAt(bytes, start));
    }

    private boolean fits(int start, ByteReader frame) {
        return out == null || out.fits(frame.limit() - start);
    }

    private WaypostException tooLarge() {
        Gate gate = requireNonNull(out);
        return ErrorCode.LIMIT.because("The hub %s takes messages of at most %d bytes (maxMessageBytes)."
                .formatted(Printable.quote(gate.link().hub()), gate.maxMessageBytes()));
    }

    private void publication(int type, int start, ByteReader frame) {
        int from = frame.skipSized();
        if (from < frame.position() || type == Frames.PUBLISH) {
            topic.pointAt(bytes, from, frame.position());
            if (!mayEnter()) {
                hub.barred(denial(requireNonNull(in), Operation.PUBLISH, topic.toString()));
                return;
            }
            if (!mayLeave()) {
                return;
            }
        }
        if (fits(start, frame)) {
            next().write(bytes, start, frame.limit());
        } else {
            HubFrames.missed(next(), topic.toString(), 1);
            HubFrames.endMissed(kept, true, tooLarge());
            hub.barred(tooLarge());
        }
    }

    private boolean mayEnter() {
        return in == null || in.permissions().allows(Operation.PUBLISH, topic);
    }

    private boolean mayLeave() {
        return out == null || out.permissions().allows(Operation.SUBSCRIBE, topic);
    }

    /** A probe that is stopped goes on with nothing but the reason, and is not counted. */
    private void probe(int id, int start, ByteReader frame) {
        if (frame.readByte() != HubFrames.GOING) {
            next().write(bytes, start, frame.limit());
            return;
        }
        frame.skipSized();
        topic.pointAt(bytes, frame.skipSized(), frame.position());
        if (!mayEnter()) {
            stopProbe(
                    id,
                    HubFrames.STOPPED,
                    denial(requireNonNull(in), Operation.PUBLISH, topic.toString())
                            .getMessage());
        } else if (in != null && !in.allows(Operation.CALL, Names.TRACE)) {
            stopProbe(
                    id,
                    HubFrames.HIDDEN,
                    "The hub %s would let the message in, but not the trace. %s"
                            .formatted(
                                    Printable.quote(hub.name()),
                                    Operation.CALL
                                            .denial(in.link().principal(), Names.TRACE)
                                            .getMessage()));
        } else if (!mayLeave()) {
            HubLink link = requireNonNull(out).link();
            stopProbe(
                    id,
                    HubFrames.STOPPED,
                    "The link from %s to %s does not pass it. %s"
                            .formatted(
                                    Printable.quote(hub.name()),
                                    Printable.quote(link.hub()),
                                    Operation.SUBSCRIBE
                                            .denial(link.principal(), topic.toString())
                                            .getMessage()));
        } else if (!fits(start, frame)) {
            stopProbe(id, HubFrames.STOPPED, tooLarge().getMessage());
        } else {
            next().write(bytes, start, frame.limit());
        }
    }

    private void stopProbe(int id, int state, String reason) {
        int start = Frames.begin(next(), HubFrames.TRACE);
        kept.writeVarint(id)
                .writeByte(state)
                .writeText(hasRoomFor(reason) ? reason : "A link on the way does not pass it.");
        Frames.end(kept, start);
    }

    /** A reason is longer than many a request, and a packet must not outgrow the next link. */
    private boolean hasRoomFor(String reason) {
        boolean room = reasonBytes < MOST_REASON_BYTES;
        reasonBytes += reason.length();
        return room;
    }

    private void letter(int type, int id, int start, ByteReader frame) {
        if (type == Frames.ASK) {
            frame.readVarint();
        }
        int original = frame.position();
        String target = in == null ? "" : frame.readText();
        if (in != null && !maySend(in, target)) {
            bar(
                    id,
                    denial(in, Operation.SEND, seenHere(target)),
                    original,
                    fits(start, frame) ? frame.limit() : original);
        } else {
            passOrBar(id, start, frame);
        }
    }

    /** An address that is nobody's as far as this hub knows could be anyone's. */
    private boolean maySend(Gate gate, String target) {
        Located located = Located.parse(target).orElse(null);
        if (located == null || !PeerNames.isAddress(located.name())) {
            return located != null && gate.allows(Operation.SEND, seenHere(target));
        }
        TopicPattern anyone = new TopicPattern(seenHere(new Located(located.hub(), "#").toString()));
        return hub.nameAt(seenHere(target))
                .map(name -> gate.allows(Operation.SEND, name))
                .orElseGet(() -> gate.permissions().reach(Operation.SEND, anyone) == Permissions.Reach.ALL);
    }

    private void put(int type, int id, int start, ByteReader frame) {
        if (in == null) {
            passOrBar(id, start, frame);
            return;
        }
        if (type == Frames.PUT) {
            frame.skip(2 * Long.BYTES);
            frame.readVarint();
        }
        int flagsAt = frame.position();
        int flags = frame.readByte();
        String name = seenHere(frame.readText());
        Operation operation = type == Frames.PUT && (flags & QueueFrames.MAILBOX) != 0 ? Operation.TELL : Operation.PUT;
        if (!in.allows(operation, name)) {
            bar(id, denial(in, operation, name), 0, 0);
        } else if (passOrBar(id, start, frame) && !in.allows(Operation.CREATE, name)) {
            kept.array()[kept.size() - (frame.limit() - flagsAt)] = (byte) (flags | QueueFrames.EXISTING);
        }
    }

    private boolean passOrBar(int id, int start, ByteReader frame) {
        if (!fits(start, frame)) {
            bar(id, tooLarge(), 0, 0);
            return false;
        }
        next().write(bytes, start, frame.limit());
        return true;
    }

    private void answer(int id, int start, ByteReader frame) {
        if (fits(start, frame)) {
            next().write(bytes, start, frame.limit());
        } else {
            refusal(Frames.REFUSAL, id, tooLarge(), 0, 0);
        }
    }

    private void bar(int id, WaypostException reason, int from, int to) {
        hub.barred(reason);
        refusal(HubFrames.BARRED, id, reason, from, to);
    }

    private void refusal(int type, int id, WaypostException reason, int from, int to) {
        int start = Frames.begin(next(), type);
        boolean worded = hasRoomFor(reason.getMessage());
        Frames.writeFailure(
                kept.writeVarint(id),
                worded || type != HubFrames.BARRED ? reason : reason.code().because(""));
        Frames.end(kept.write(bytes, from, to), start);
    }

    private WaypostException denial(Gate gate, Operation operation, String name) {
        return ErrorCode.DENIED.because("The link from %s to %s does not pass it. %s"
                .formatted(
                        Printable.quote(gate.link().hub()),
                        Printable.quote(hub.name()),
                        operation.denial(gate.link().principal(), name).getMessage()));
    }

    private String seenHere(String name) {
        return Located.seenFrom(hub.name(), name);
    }
}
