package io.waypost.overlay.internal.mesh;

import io.waypost.broker.Want;
import io.waypost.bytes.ByteWriter;
import io.waypost.message.Message;
import io.waypost.peer.PresenceChange;
import io.waypost.wire.Frames;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/**
 * The frames in which a hub tells the others what it wants, who is there and what it is linked with. It writes them into
 * bodies of a parcel's size. For one thread at a time.
 *
 * <pre>
 * BEGIN, END                               around all of its state, which replaces what was known
 * WANT, UNWANT = pattern:text  filter:text
 * PEER         = name:text  message        a change of presence, as a watcher gets it
 * LINKS        = generation:varint  { hub:text  cost:varint }
 * </pre>
 */
final class StateFrames {

    static final int BEGIN = 1;
    static final int END = 2;
    static final int WANT = 3;
    static final int UNWANT = 4;
    static final int PEER = 5;

    /** Its generation rises when the rules change whom that hub's links may list, so that everyone says again who is there. */
    static final int LINKS = 6;

    private final List<Body> bodies = new ArrayList<>();
    private ByteWriter out = new ByteWriter();

    StateFrames add(int type, Consumer<ByteWriter> payload) {
        if (out.size() >= Parcel.FULL_BYTES) {
            seal();
        }
        int start = Frames.begin(out, type);
        payload.accept(out);
        Frames.end(out, start);
        return this;
    }

    void want(int type, Want want) {
        add(type, frame -> frame.writeText(want.pattern().text()).writeText(want.filter()));
    }

    void peer(PresenceChange change) {
        add(
                PEER,
                frame -> Message.of(change.toGroup())
                        .writeTo(frame.writeText(change.peer().name())));
    }

    StateFrames links(int generation, Map<String, Integer> costs) {
        return add(LINKS, frame -> {
            frame.writeVarint(generation);
            costs.forEach((hub, cost) -> frame.writeText(hub).writeVarint(cost));
        });
    }

    private void seal() {
        if (out.size() > 0) {
            bodies.add(Body.of(out, 0, 0));
            out = new ByteWriter();
        }
    }

    List<Body> bodies() {
        seal();
        return bodies;
    }
}
