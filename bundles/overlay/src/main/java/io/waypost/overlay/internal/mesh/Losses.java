package io.waypost.overlay.internal.mesh;

import io.waypost.WaypostException;
import io.waypost.bytes.ByteWriter;
import io.waypost.wire.HubFrames;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Publications that one hub has missed, by topic. Any thread may call it. */
final class Losses {

    private static final int MOST_TOPICS = 1000;

    private final Map<String, Long> byTopic = new LinkedHashMap<>(0);

    private boolean overflowed;

    synchronized void add(String topic, long count) {

        if (byTopic.size() < MOST_TOPICS || byTopic.containsKey(topic)) {
            byTopic.merge(topic, count, Long::sum);
        } else {
            overflowed = true;
        }
    }

    /** Anything may be missing. */
    synchronized void addUnknown() {
        overflowed = true;
    }

    void addAll(Losses other) {
        other.byTopic.forEach(this::add);
        if (other.overflowed) {
            addUnknown();
        }
    }

    synchronized boolean isEmpty() {
        return byTopic.isEmpty() && !overflowed;
    }

    /** Returns the frames that tell that hub, in bodies that fit any link, and forgets them. */
    synchronized List<Body> report(WaypostException reason) {
        List<Body> bodies = new ArrayList<>();
        ByteWriter frames = new ByteWriter();
        for (Map.Entry<String, Long> missed : byTopic.entrySet()) {
            HubFrames.missed(frames, missed.getKey(), missed.getValue());
            if (frames.size() >= Parcel.FULL_BYTES) {
                bodies.add(Body.of(frames, 0, 0));
                frames = new ByteWriter();
            }
        }
        HubFrames.endMissed(frames, !overflowed, reason);
        bodies.add(Body.of(frames, 0, 0));
        byTopic.clear();
        overflowed = false;
        return bodies;
    }
}
