package io.waypost.overlay.internal.mesh;

import io.waypost.WaypostException;
import io.waypost.bytes.ByteReader;
import io.waypost.bytes.ByteWriter;
import io.waypost.wire.Frames;
import io.waypost.wire.HubFrames;
import java.util.BitSet;

/** Goes through a parcel that will never reach one of its hubs, so that nothing in it is lost in silence. It is used once. */
final class Wreck implements Body.Visitor {

    final Losses losses = new Losses();

    /** BOUNCE frames for the addressed messages that have no ticket to fail. */
    final ByteWriter bounces = new ByteWriter(0);

    long publications;

    private final WaypostException reason;
    private final int slot;
    private boolean wanted = true;
    private String address = "";

    Wreck(Body body, int slot, WaypostException reason) {
        this.slot = slot;
        this.reason = reason;
        body.forEach(this);
    }

    @Override
    public void frame(int type, int start, ByteReader frame) {
        if (type == Body.AUDIENCE) {
            wanted = BitSet.valueOf(frame.readRest()).get(slot);
            return;
        }
        int id = frame.readVarint();
        if (type == HubFrames.SPEAKER) {
            frame.skipSized();
            frame.skipSized();
            address = frame.readText();
        } else if (wanted && type == Frames.PUBLISH) {
            publications++;
            losses.add(frame.readText(), 1);
        } else if (wanted && type == HubFrames.MISSED) {
            missed(frame.readText(), frame.readLong());
        } else if (wanted && type == Frames.SEND && id == Frames.UNCONFIRMED) {
            int begun = Frames.begin(bounces, HubFrames.BOUNCE);
            Frames.writeFailure(bounces.writeVarint(id).writeText(address), reason);
            Frames.end(bounces.write(frame.array(), frame.position(), frame.limit()), begun);
        }
    }

    private void missed(String topic, long count) {
        if (!topic.isEmpty()) {
            losses.add(topic, count);
        } else if (count == HubFrames.UNCOUNTED) {
            losses.addUnknown();
        }
    }
}
