package io.waypost.client.internal;

import io.waypost.bytes.ByteWriter;
import io.waypost.time.Ticker;
import io.waypost.wire.Frames;

/** Finds out when a {@code tcp} connection is no longer needed. It is asked at each tick of that connection. */
final class Idleness {

    private static final int IDLE_TICKS = Ticker.TICKS_A_SECOND;

    private final SendQueue requests;
    private final Standings standings;
    private final ClientPeers peers;
    private long lastReleased;
    private int quietTicks;

    Idleness(SendQueue requests, Standings standings, ClientPeers peers) {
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
        return quietTicks >= IDLE_TICKS && requests.park(released, wake);
    }
}
