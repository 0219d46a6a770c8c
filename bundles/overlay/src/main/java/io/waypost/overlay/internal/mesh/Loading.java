package io.waypost.overlay.internal.mesh;

import static java.util.Objects.requireNonNull;

import io.waypost.broker.Crossing;
import io.waypost.broker.Wants;
import io.waypost.bytes.ByteWriter;
import io.waypost.dispatcher.hubs.Channel;
import io.waypost.dispatcher.hubs.Envoy;
import io.waypost.dispatcher.hubs.Shipment;
import io.waypost.message.Sender;
import io.waypost.topic.TopicName;
import io.waypost.wire.Frames;
import io.waypost.wire.HubFrames;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Packs one sender's frames into parcels. Frames for different hubs share a parcel, each run after its audience, so that
 * routing by content costs no more packets than routing by topic. For one thread at a time.
 */
public final class Loading implements Shipment {

    private static final int SPARE_BYTES = 256;

    private final Mesh mesh;
    private final Wants.Search<Remote> search = new Wants.Search<>(this::found, this::found);

    /** Slots: of the frame in hand, of the run that is open, of the whole parcel, and of all since the last flush. */
    private final BitSet matched = new BitSet();

    private final BitSet audience = new BitSet();
    private final BitSet everyone = new BitSet();
    private final BitSet reached = new BitSet();

    private @Nullable ByteWriter out;
    private Sender speaker = NOBODY;
    private int firstRun;
    private int flags;

    /** The bytes since the last flush, and between the two before, by which the next array is sized. */
    private long loaded;

    private long loadedBefore;

    Loading(Mesh mesh) {
        this.mesh = mesh;
    }

    private void found(Remote remote) {
        matched.set(remote.slot);
    }

    /** Does the work of {@link Crossing#send}. */
    public int publish(Sender sender, TopicName topic, byte[] bytes, int from, int to, boolean hurried) {
        matched.clear();
        if (!search.run(mesh.wants, topic, bytes, from, to, hurried)) {
            return Crossing.OFFLOAD;
        }
        int hubs = 0;
        for (int slot = matched.nextSetBit(0); slot >= 0; slot = matched.nextSetBit(slot + 1)) {
            Remote remote = mesh.remotes.at(slot);
            if (remote == null || remote.outbound.skips(topic)) {
                matched.clear(slot);
            } else {
                hubs++;
            }
        }
        if (hubs > 0) {
            append(sender, Frames.PUBLISH, Frames.UNCONFIRMED, bytes, from, to);
        }
        return hubs;
    }

    @Override
    public void add(Channel to, Sender sender, int type, int id, byte[] bytes, int from, int end) {
        matched.clear();
        found(((Outbound) to).remote);
        append(sender, type, id, bytes, from, end);
    }

    @SuppressWarnings("ReferenceEquality") // A session keeps its sender until its name changes.
    private void append(Sender sender, int type, int id, byte[] bytes, int from, int to) {
        if (out != null && out.size() + (to - from) > Parcel.FULL_BYTES) {
            seal();
        }
        if (out == null) {
            out = new ByteWriter((int) Math.max(to - from, Math.min(Parcel.FULL_BYTES, Math.max(loaded, loadedBefore)))
                    + SPARE_BYTES);
        }
        if (!matched.equals(audience)) {
            beginRun(out);
        }
        if (sender != speaker && sender != NOBODY) {
            speaker = sender;
            int start = Frames.begin(out, HubFrames.SPEAKER);
            Frames.end(
                    out.writeVarint(Frames.UNCONFIRMED)
                            .writeText(sender.user())
                            .writeText(sender.name())
                            .writeText(sender.address()),
                    start);
        }
        int start = Frames.begin(out, type);
        Frames.end(out.writeVarint(id).write(bytes, from, to), start);
        flags |= type == Frames.PUBLISH ? Body.PUBLICATIONS : 0;
    }

    private void beginRun(ByteWriter frames) {
        flags |= frames.size() > 0 ? Body.MIXED : 0;
        int start = Frames.begin(frames, Body.AUDIENCE);
        Frames.end(frames.write(matched.toByteArray()), start);
        firstRun = firstRun == 0 ? frames.size() : firstRun;
        audience.clear();
        audience.or(matched);
        everyone.or(matched);
    }

    private void seal() {
        ByteWriter frames = requireNonNull(out);
        if (frames.size() < frames.array().length / 2 && frames.array().length > 4 * SPARE_BYTES) {
            frames = new ByteWriter(frames.size()).write(frames.array(), 0, frames.size());
        }
        Parcel parcel = new Parcel(
                Kind.DATA, Body.of(frames, (flags & Body.MIXED) == 0 ? firstRun : 0, flags), !speaker.equals(NOBODY));
        List<Remote> remotes = remotesIn(everyone);
        loaded += frames.size();
        reached.or(everyone);
        out = null;
        speaker = NOBODY;
        firstRun = 0;
        flags = 0;
        audience.clear();
        everyone.clear();
        mesh.change(() -> mesh.submit(parcel, remotes));
    }

    private List<Remote> remotesIn(BitSet slots) {
        List<Remote> remotes = new ArrayList<>(slots.cardinality());
        for (int slot = slots.nextSetBit(0); slot >= 0; slot = slots.nextSetBit(slot + 1)) {
            Optional.ofNullable(mesh.remotes.at(slot)).ifPresent(remotes::add);
        }
        return remotes;
    }

    @Override
    public void flush(Consumer<Envoy> each) {
        if (out != null) {
            seal();
        }
        if (!reached.isEmpty()) {
            remotesIn(reached).forEach(remote -> each.accept(remote.envoy));
            reached.clear();
            loadedBefore = loaded;
            loaded = 0;
        }
    }
}
