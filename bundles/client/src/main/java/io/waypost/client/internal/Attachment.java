package io.waypost.client.internal;

import io.waypost.WaypostException;
import io.waypost.message.Message;
import java.util.List;

/** An inbox that one action attaches to something on the hub, and another detaches. Any thread may call it. */
class Attachment extends Standing {

    private final Standings standings;
    private final Calls calls;
    private final String start;
    private final String stop;

    Attachment(Standings standings, Calls calls, ListenerQueue.Reader reader, String start, String stop) {
        super(standings.newQueue(reader));
        this.standings = standings;
        this.calls = calls;
        this.start = start;
        this.stop = stop;
    }

    /** Blocks until the hub has it. */
    void open() {
        standings.add(this);
        try {
            standings.establish(List.of(this), () -> call(start, false));
        } catch (WaypostException e) {
            standings.tellHub(() -> {
                detach(Standings.mayHaveArrived(e));
                return List.of();
            });
            throw e;
        }
    }

    Pending call(String action, boolean urgent) {
        return calls.act(action, Message.of("inbox", queue.id), urgent);
    }

    /** Blocks until the hub has done that, unless it is away or this is closed. */
    void tell(String action) {
        standings.tellHub(() -> closed ? List.of() : List.of(call(action, false)));
    }

    @Override
    Pending askAgain() {
        return call(start, true);
    }

    public void close() {
        close(true);
    }

    void close(boolean tellHub) {
        standings.tellHub(() -> detach(tellHub));
    }

    private List<Pending> detach(boolean tellHub) {
        if (closed) {
            return List.of();
        }
        standings.forget(this);
        return tellHub ? List.of(call(stop, false)) : List.of();
    }
}
