package io.waypost.mqtt.internal.session;

import io.waypost.ErrorCode;
import io.waypost.WaypostException;
import io.waypost.bytes.ByteReader;
import io.waypost.bytes.ByteWriter;
import io.waypost.dispatcher.access.Principal;
import io.waypost.dispatcher.gateway.Gateways;
import io.waypost.dispatcher.gateway.Interpreter;
import io.waypost.dispatcher.gateway.Visit;
import io.waypost.wire.FrameSplitter;
import io.waypost.wire.Frames;
import java.nio.ByteBuffer;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A short visit in which the gateway acts for someone who is away, or for itself. It runs on the gateway's one thread. */
final class Errand implements Interpreter, FrameSplitter.Sink {

    private final Executor thread;
    private final FrameSplitter splitter = new FrameSplitter(this);
    private final ByteBuffer[] views = new ByteBuffer[1];

    private ByteWriter requests = new ByteWriter();
    private final HubCalls calls = new HubCalls(() -> requests);

    private @Nullable Visit visit;

    private Errand(Executor thread) {
        this.thread = thread;
    }

    static <T> CompletableFuture<T> run(
            Gateways gateways,
            Executor thread,
            Principal principal,
            String name,
            Function<HubCalls, CompletableFuture<T>> work) {
        Errand errand = new Errand(thread);
        return CompletableFuture.supplyAsync(() -> gateways.actFor(principal, name, errand), thread)
                .thenComposeAsync(
                        visit -> {
                            errand.visit = visit;
                            errand.flush();
                            return work.apply(errand.calls);
                        },
                        thread)
                .whenCompleteAsync((result, failure) -> errand.finish(), thread);
    }

    private void pump() {
        Visit current = visit;
        if (current == null) {
            return;
        }
        while (current.answers().outgoing(views) > 0) {
            int length = views[0].remaining();
            splitter.feed(views[0].array(), views[0].position(), views[0].limit());
            current.answers().sent(length);
        }
        ByteWriter frames = requests;
        requests = new ByteWriter();
        if (frames.size() > 0) {
            current.request(frames.array(), 0, frames.size());
        }
    }

    private void finish() {
        if (visit != null) {
            visit.leave(ErrorCode.CLOSED.because("Its errand is done."));
            visit.release();
            visit = null;
        }
    }

    @Override
    public int longestFrame() {
        return Integer.MAX_VALUE - Frames.LENGTH_BYTES;
    }

    @Override
    public void frame(byte[] bytes, int from, int to, boolean owned) {
        ByteReader frame = new ByteReader();
        int type = Frames.open(frame, bytes, from, to);
        if (type == Frames.CONFIRM || type == Frames.REPLY || type == Frames.REFUSAL) {
            calls.hear(type, frame);
        }
    }

    @Override
    public void flush() {
        thread.execute(this::pump);
    }

    @Override
    public void ended(WaypostException reason) {
        thread.execute(() -> {
            pump();
            calls.end(reason);
        });
    }

    @Override
    public void pauseReading(boolean paused) {}

    @Override
    public void tick() {}

    @Override
    public void close() {}
}
