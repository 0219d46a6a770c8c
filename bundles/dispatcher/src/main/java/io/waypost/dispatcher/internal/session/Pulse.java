package io.waypost.dispatcher.internal.session;

import io.waypost.ErrorCode;
import io.waypost.wire.Frames;
import io.waypost.wire.Welcome;

/** Keeps one session's heartbeat going, and ends the session if its other end falls silent or dawdles. For the ticker. */
final class Pulse {

    private final HubSession session;
    private final Line line;
    final int seconds;
    private long heardBytes;
    private int silentTicks;
    private long hurriedFrom;
    private int hurriedTicks;
    private int ticksToHeartbeat;

    Pulse(HubSession session, int seconds) {
        this.session = session;
        this.line = session.line;
        this.seconds = seconds;
        this.ticksToHeartbeat = Limits.ticks(seconds);
    }

    void tick(int stallSeconds) {
        hurryLargeFrame(stallSeconds);
        // A gateway keeps watch by the rules of its own protocol.
        if (!session.isTranslated()) {
            beat();
        }
    }

    private void beat() {
        if (--ticksToHeartbeat == 0) {
            ticksToHeartbeat = Limits.ticks(seconds);
            line.send(Frames.heartbeat(session.credit.taken()));
        }
        long received = line.receivedBytes();
        // A link is given up a heartbeat sooner, so that another route is in use by the time that a client would be.
        int limit = (Welcome.MISSED_HEARTBEATS - (session.isHub() ? 1 : 0)) * seconds;
        if (line.isPaused() || received != heardBytes) {
            heardBytes = received;
            silentTicks = 0;
        } else if (++silentTicks > Limits.ticks(limit)) {
            session.disconnect(
                    ErrorCode.TIMEOUT.because("%s sent no heartbeat for %d s.".formatted(session.noun(), limit)));
        }
    }

    /** A frame may arrive as slowly as it likes, unless others are waiting for the room that it holds. */
    private void hurryLargeFrame(int stallSeconds) {
        int reserved = session.exchange.memory.isContended() ? line.reservation() : 0;
        long received = line.receivedBytes() + line.unfinishedBytes;
        if (reserved == 0 || line.isPaused() || received - hurriedFrom >= reserved / 4) {
            hurriedFrom = received;
            hurriedTicks = 0;
        } else if (++hurriedTicks > Limits.ticks(stallSeconds)) {
            String reason = "%s sent under a quarter of a large frame in %d s, while others waited for its room."
                    .formatted(session.noun(), stallSeconds);
            session.exchange.sheddings.record(session, "slow_frame", reason);
            session.disconnect(ErrorCode.TOO_SLOW.because(reason));
        }
    }
}
