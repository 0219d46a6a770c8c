package io.waypost.client.internal;

import io.waypost.bytes.ByteReader;
import io.waypost.client.Gap;
import io.waypost.client.Watch;
import io.waypost.client.Watcher;
import io.waypost.message.Message;
import io.waypost.message.Stamp;
import io.waypost.peer.PeerInfo;
import io.waypost.peer.PresenceChange;
import io.waypost.wire.Names;
import java.util.concurrent.atomic.AtomicBoolean;

/** A presence watch as the client keeps it. */
final class ClientWatch extends Attachment implements Watch {

    private record Reports(Watcher listener, AtomicBoolean stopped) implements ListenerQueue.Reader {

        @Override
        public void read(ByteReader frame, Stamp stamp, boolean alone) throws Exception {
            frame.readLong();
            Message report = ListenerQueue.message(frame, stamp, alone);
            if (stopped.get()) {
                return;
            }
            if (report.has("peers")) {
                listener.onPresent(
                        report.groups("peers").stream().map(PeerInfo::of).toList());
            } else {
                listener.onChanges(report.groups("changes").stream()
                        .map(PresenceChange::of)
                        .toList());
            }
        }

        @Override
        public void gap(Gap gap) throws Exception {
            listener.onGap(gap);
        }
    }

    private final Reports reports;
    private volatile boolean suspended;

    ClientWatch(Standings standings, Calls calls, Watcher watcher) {
        this(standings, calls, new Reports(watcher, new AtomicBoolean()));
    }

    private ClientWatch(Standings standings, Calls calls, Reports reports) {
        super(standings, calls, reports, Names.WATCH, Names.UNWATCH);
        this.reports = reports;
    }

    @Override
    public void suspend() {
        suspended = true;
        tell(Names.WATCH_SUSPEND);
    }

    @Override
    public void resume() {
        suspended = false;
        tell(Names.WATCH_RESUME);
    }

    @Override
    void restored() {
        if (suspended) {
            call(Names.WATCH_SUSPEND, false);
        }
    }

    @Override
    void forgotten() {
        reports.stopped.set(true);
    }
}
