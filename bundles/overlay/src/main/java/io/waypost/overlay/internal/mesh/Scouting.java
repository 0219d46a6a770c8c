package io.waypost.overlay.internal.mesh;

import io.waypost.ErrorCode;
import io.waypost.WaypostException;
import io.waypost.broker.Wants;
import io.waypost.broker.trace.HubTrace;
import io.waypost.broker.trace.Probe;
import io.waypost.bytes.ByteWriter;
import io.waypost.wire.HubFrames;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/**
 * Finds out what would become of a publication on the other hubs. A probe goes to each in the stream that the publication would take, so it
 * meets the same routes and rules. Even a hub that does not want it gets one, since the near misses there are why.
 */
public final class Scouting {
    private static final Duration LONGEST_WAIT = Duration.ofSeconds(10);

    /** Each hub is sent a copy of its own. */
    private static final int MOST_BYTES = 32 << 20;

    private final Mesh mesh;

    public Scouting(Mesh mesh) {
        this.mesh = mesh;
    }

    /** By the hubs' names. */
    public CompletableFuture<List<HubTrace>> trace(Probe probe) {
        List<Remote> remotes = List.copyOf(mesh.remotes.all());
        byte[] payload = probe.payload();
        if ((long) payload.length * remotes.size() > MOST_BYTES) {
            throw ErrorCode.LIMIT.because("With %d other hubs, a message to be traced may have %d bytes."
                    .formatted(remotes.size(), MOST_BYTES / remotes.size()));
        }
        Set<Remote> wanting = new HashSet<>();
        new Wants.Search<Remote>(wanting::add, wanting::add)
                .run(mesh.wants, probe.topicName(), payload, 0, payload.length, false);

        ByteWriter frame = probe.writeTo(new ByteWriter().writeByte(HubFrames.GOING));
        List<CompletableFuture<HubTrace>> answers = remotes.stream()
                .map(remote -> ask(remote, frame)
                        .thenApply(trace -> wanting.contains(remote) ? trace : trace.behind("Nothing there wants it.")))
                .toList();
        return CompletableFuture.allOf(answers.toArray(CompletableFuture<?>[]::new))
                .thenApply(all -> answers.stream().map(CompletableFuture::join).toList());
    }

    private CompletableFuture<HubTrace> ask(Remote remote, ByteWriter frame) {
        return mesh.hubs
                .ask(remote.name, HubFrames.TRACE, frame)
                .orTimeout(LONGEST_WAIT.toSeconds(), TimeUnit.SECONDS)
                .thenApplyAsync(reply -> HubTrace.ofReply(remote.name, reply))
                .exceptionally(failure -> unanswered(remote, failure));
    }

    private static HubTrace unanswered(Remote remote, Throwable failure) {
        if (failure.getCause() instanceof TimeoutException) {
            return HubTrace.hidden(
                    remote.name,
                    List.of(),
                    "It has not answered in %d s, so messages to it are waiting too."
                            .formatted(LONGEST_WAIT.toSeconds()));
        }
        WaypostException reason = WaypostException.from(failure, ErrorCode.FAILED);
        // Any other failure may be the probe's alone, such as an answer that is too large for a link.
        return reason.code() == ErrorCode.UNDELIVERABLE || reason.code() == ErrorCode.UNAVAILABLE
                ? HubTrace.stopped(remote.name, List.of(), reason.getMessage())
                : HubTrace.hidden(remote.name, List.of(), reason.getMessage());
    }
}
