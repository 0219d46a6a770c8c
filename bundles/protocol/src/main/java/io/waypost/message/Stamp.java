package io.waypost.message;

import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/**
 * What the hub adds to a message. No client can set it.
 *
 * @param time when the message arrived at the hub, to the millisecond
 * @param route the way that it came: the sender's address, each hub, and the receiver's address
 */
public record Stamp(Sender sender, Instant time, List<String> route) {

    /** The way that an answer takes. */
    public List<String> routeBack() {
        List<String> back = new ArrayList<>(route);
        Collections.reverse(back);
        return List.copyOf(back);
    }
}
