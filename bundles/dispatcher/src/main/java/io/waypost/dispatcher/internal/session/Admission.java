package io.waypost.dispatcher.internal.session;

import io.waypost.WaypostException;
import io.waypost.time.LogThrottle;
import java.net.InetAddress;
import java.time.Duration;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Caps the connections that have not logged in, so that those who never will cannot keep others out. At the cap, room is
 * made at the cost of the address that has the most. Any thread may call it.
 */
final class Admission {

    private static final Logger LOG = LoggerFactory.getLogger(Admission.class);

    private final Map<InetAddress, Set<Greeting>> pending = new HashMap<>();
    private final LogThrottle throttle = new LogThrottle(Duration.ofSeconds(5));
    private int count;

    /** Logs a refusal for want of room. They come in floods, so most are only counted. */
    void logOverflow(WaypostException refusal) {
        long refused = throttle.count();
        if (refused > 0) {
            LOG.warn("Turned away {} connections: {}", refused, refusal.getMessage());
        }
    }

    /** Returns who has to go to keep within the limit, which may be the newcomer, or null. */
    synchronized @Nullable Greeting admit(Greeting newcomer, int limit) {
        Set<Greeting> own = pending.computeIfAbsent(newcomer.source(), address -> new LinkedHashSet<>());
        own.add(newcomer);
        if (++count <= limit) {
            return null;
        }
        Set<Greeting> busiest = Collections.max(pending.values(), Comparator.comparingInt(Set::size));
        // Among equals only a dawdler goes, or a storm of honest clients would push each other out before any finished.
        Greeting fallback = busiest.size() > own.size() ? busiest.iterator().next() : newcomer;
        Greeting loser =
                busiest.stream().filter(Greeting::isDawdling).findFirst().orElse(fallback);
        leave(loser);
        return loser;
    }

    synchronized void leave(Greeting greeting) {
        Set<Greeting> own = pending.get(greeting.source());
        if (own != null && own.remove(greeting)) {
            count--;
            if (own.isEmpty()) {
                pending.remove(greeting.source());
            }
        }
    }
}
