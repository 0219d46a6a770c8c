package io.waypost.peer;

import io.waypost.message.Message;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;

/**
 * A client's coming or going.
 *
 * @param reason a sentence that says why
 */
public record PresenceChange(Kind kind, PeerInfo peer, String reason) {

    /** Which of the two it is. */
    public enum Kind {
        JOINED,
        LEFT;

        /** The word for it in a frame and in JSON. */
        public String keyword() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    public static PresenceChange of(Message group) {
        return new PresenceChange(
                group.string("event").equals(Kind.JOINED.keyword()) ? Kind.JOINED : Kind.LEFT,
                PeerInfo.of(group),
                group.string("reason"));
    }

    /** As a group of attributes: the peer's, with {@code event} and {@code reason}. */
    public Map<String, Object> toGroup() {
        Map<String, Object> group = new HashMap<>(peer.toGroup());
        group.put("event", kind.keyword());
        group.put("reason", reason);
        return group;
    }
}
