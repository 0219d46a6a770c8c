package io.waypost.client.internal;

import io.waypost.bytes.ByteWriter;
import io.waypost.time.Ticker;
import io.waypost.wire.Frames;
import io.waypost.wire.Welcome;

/** Finds out when a {@code tcp} connection is no longer needed. It is asked at each tick of that connection. */
final class Idleness {

    private static final int IDLE_TICKS = Ticker.TICKS_A_SECOND;

    /** How long after a link between hubs has timed out its messages are returned, with a margin. */
    private static final int RETURN_TICKS = 3 * Ticker.TICKS_A_SECOND;

    private final SendQueue requests;
    private final Standings standings;
    private final ClientPeers peers;
    private final Calls calls;
    private long lastReleased;
    private int quietTicks;
    private int bounceTicks;

    Idleness(SendQueue requests, Standings standings, ClientPeers peers, Calls calls) {
        this.calls = calls;
        this.requests = requests;
        this.standings = standings;
        this.peers = peers;
    }

    /**
     * Takes the connection from the send queue, and returns true, once the hub has handled all that was sent and has nothing
     * to send. {@code wake} is then run for the next request.
     */
    boolean parks(Link link, Runnable wake) {
        long released = requests.releasedBatches();
        boolean quiet = released == lastReleased
                && standings.isEmpty()
                && peers.linked().isEmpty()
                && !link.outgoing.awaitsAnswer();
        lastReleased = released;
        quietTicks = quiet ? quietTicks + 1 : 0;
        if (quiet && link.outgoing.isBusy()) {
            requests.request(Frames.PING, new ByteWriter(0), false);
            return false;
        }
        // A message to another hub may come back long after this hub has handled it.
        bounceTicks = calls.sentFar.getAndSet(false)
                ? RETURN_TICKS + Ticker.ticks(link.welcome.join().heartbeat().multipliedBy(Welcome.MISSED_HEARTBEATS))
                : Math.max(0, bounceTicks - (quiet ? 1 : 0));
        return quietTicks >= IDLE_TICKS && bounceTicks == 0 && requests.park(released, wake);
    }
}
