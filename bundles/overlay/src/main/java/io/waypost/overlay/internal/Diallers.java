package io.waypost.overlay.internal;

import io.waypost.ErrorCode;
import io.waypost.WaypostException;
import io.waypost.dispatcher.hubs.OtherHubs;
import io.waypost.overlay.internal.mesh.Mesh;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The links that this hub dials, one for each other hub. Any thread may call it. */
final class Diallers implements AutoCloseable {

    private static final Logger LOG = LoggerFactory.getLogger(Diallers.class);

    private final LinkFile file;
    private final OtherHubs hubs;
    private final Supplier<Mesh> mesh;
    private final SortedMap<String, Dialler> byHub = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

    /** Those whose first attempt will decide whether they are kept. */
    private final Set<Dialler> onTrial = new HashSet<>();

    private @Nullable WaypostException unreadable;

    Diallers(LinkFile file, OtherHubs hubs, Supplier<Mesh> mesh) {
        this.file = file;
        this.hubs = hubs;
        this.mesh = mesh;
    }

    synchronized void start() {
        try {
            file.read().forEach(spec -> byHub.put(spec.hub(), newDialler(spec)));
            byHub.values().forEach(Dialler::start);
            unreadable = null;
        } catch (WaypostException e) {
            LOG.error("{}", e.getMessage());
            unreadable = e;
        }
    }

    private Dialler newDialler(LinkSpec spec) {
        return new Dialler(spec, hubs, mesh, this::removedByOtherHub);
    }

    /** A file that cannot be read is never written over. */
    synchronized Optional<LinkSpec> find(String hub) {
        if (unreadable != null) {
            start();
        }
        if (unreadable != null) {
            throw unreadable.again();
        }
        return Optional.ofNullable(byHub.get(hub)).map(dialler -> dialler.spec);
    }

    /**
     * Tries a link, and keeps it in place of any other to that hub unless the try shows a mistake. The future has why it is
     * not up yet, if it is not.
     */
    synchronized CompletableFuture<Optional<WaypostException>> connect(LinkSpec spec) {
        Dialler old = byHub.get(spec.hub());
        if (old != null && old.spec.equals(spec) && old.isUp()) {
            return CompletableFuture.completedFuture(Optional.empty());
        }
        Dialler fresh = newDialler(spec);
        onTrial.add(fresh);
        CompletableFuture<Optional<WaypostException>> outcome = fresh.firstAttempt.thenApply(failure -> {
            try {
                keep(fresh, failure);
                return failure;
            } catch (WaypostException e) {
                fresh.stop();
                throw e;
            }
        });
        fresh.start();
        return outcome;
    }

    private synchronized void keep(Dialler fresh, Optional<WaypostException> failure) {
        if (!onTrial.remove(fresh)) {
            throw ErrorCode.CLOSED.because("The link was removed while it was being made.");
        }
        if (failure.filter(Dialler::isMistake).isPresent()) {
            throw failure.get().code().because(failure.get().getMessage() + " No link was changed.");
        }
        replace(fresh.spec.hub(), fresh);
    }

    /** Writes the file first. Null removes. */
    private void replace(String hub, @Nullable Dialler next) {
        Map<String, Dialler> changed = new TreeMap<>(byHub);
        changed.compute(hub, (same, old) -> next);
        file.write(changed.values().stream().map(dialler -> dialler.spec).toList());
        Optional.ofNullable(next == null ? byHub.remove(hub) : byHub.put(hub, next))
                .ifPresent(Dialler::stop);
    }

    /** Forgets the link to a hub, and returns whether there was one. */
    synchronized boolean disconnect(String hub) {
        boolean known = find(hub).isPresent();
        onTrial.removeIf(dialler -> dialler.spec.hub().equalsIgnoreCase(hub));
        if (known) {
            replace(hub, null);
        }
        return known;
    }

    private synchronized void removedByOtherHub(Dialler dialler) {
        if (dialler.equals(byHub.get(dialler.spec.hub()))) {
            LOG.info("The link to {} has been removed at that hub.", dialler.spec);
            try {
                replace(dialler.spec.hub(), null);
            } catch (WaypostException e) {
                LOG.error("The link to {} will be dialled again after a restart. {}", dialler.spec, e.getMessage());
            }
        }
    }

    synchronized List<Dialler> down() {
        return byHub.values().stream().filter(dialler -> !dialler.isUp()).toList();
    }

    synchronized List<String> problems() {
        return Stream.concat(
                        Stream.ofNullable(unreadable).map(WaypostException::getMessage),
                        byHub.values().stream().flatMap(dialler -> dialler.problem().stream()))
                .toList();
    }

    @Override
    public void close() {
        List<Dialler> all;
        synchronized (this) {
            all = Stream.concat(byHub.values().stream(), onTrial.stream()).toList();
            onTrial.clear();
        }
        all.forEach(Dialler::stop);
        all.forEach(Dialler::awaitEnd);
    }
}
