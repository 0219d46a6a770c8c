package io.waypost.peer;

import io.waypost.message.Message;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;

/**
 * A client's coming or going.
 *
 * @param reason a sentence that says why
 */
public record PresenceChange(Kind kind, PeerInfo peer, String reason) {

    /** What has happened. */
    public enum Kind {
        JOINED,
        LEFT,
        /** Its hub is cut off from this one. When that is back, the client is reported as joined or as left. */
        UNREACHABLE;

        /** The word for it in a frame and in JSON. */
        public String keyword() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    public static PresenceChange of(Message group) {
        return new PresenceChange(
                Stream.of(Kind.values())
                        .filter(kind -> kind.keyword().equals(group.string("event")))
                        .findFirst()
                        .orElse(Kind.LEFT),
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
