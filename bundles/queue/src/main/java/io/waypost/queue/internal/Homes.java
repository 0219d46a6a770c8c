package io.waypost.queue.internal;

import io.waypost.ErrorCode;
import io.waypost.queue.Name;
import io.waypost.queue.QueueProvider;
import io.waypost.queue.internal.engine.Engine;
import io.waypost.queue.internal.engine.ExternalNames;
import io.waypost.time.Threads;
import io.waypost.wire.Excerpt;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Says where each queue and mailbox is kept. A name is external by the settings alone, so nothing goes to the hub's own store
 * for want of its provider. A queue that is there already stays until it is deleted, so no setting hides a message. Any thread
 * may call it.
 */
final class Homes implements AutoCloseable {

    private static final int THREADS = 16;

    private final Engine engine;
    private final EmbeddedHome embedded;
    private final ExecutorService pool = Threads.bounded("queue-provider", THREADS);
    private final Supplier<ExternalNames> names;
    private volatile @Nullable ExternalHome external;

    Homes(Engine engine, Supplier<ExternalNames> names) {
        this.engine = engine;
        this.names = names;
        this.embedded = new EmbeddedHome(engine);
    }

    synchronized void use(QueueProvider provider) {
        external = new ExternalHome(provider, engine, pool);
    }

    synchronized void forget(QueueProvider provider) {
        if (external != null && external.provider().equals(provider)) {
            external = null;
        }
        engine.execute(queues -> queues.mirrors.recall(
                name -> true, ErrorCode.UNAVAILABLE.because("The queue's provider has stopped.")));
    }

    void namesChanged() {
        engine.execute(queues -> queues.mirrors.recall(
                name -> !isExternal(name), ErrorCode.UNAVAILABLE.because("The queue is external no longer.")));
    }

    private boolean isExternal(Name name) {
        return names.get().claims(name, engine.names());
    }

    /** Null for one that is embedded. */
    @Nullable
    ExternalHome externalOf(Name name) {
        if (!isExternal(name)) {
            return null;
        }
        ExternalHome home = external;
        if (home == null) {
            throw ErrorCode.UNAVAILABLE.because(
                    "The %s is external, and no provider is running. Install the waypost-queue-kafka feature, and see status."
                            .formatted(name));
        }
        return home;
    }

    Home of(Name name) {
        return Objects.<Home>requireNonNullElse(externalOf(name), embedded);
    }

    /** Fails for an external queue, by naming what it lacks. */
    void checkEmbedded(Name name, String feature) {
        ExternalHome home = externalOf(name);
        if (home != null) {
            throw home.lacks(name, feature);
        }
    }

    /** By name. Where there are more than the excerpt takes, it has the deepest. */
    CompletableFuture<List<Map<String, Object>>> list(boolean mailboxes, Excerpt excerpt) {
        ExternalHome home = external;
        CompletableFuture<List<Map<String, Object>>> own = embedded.list(mailboxes, excerpt);
        return home == null
                ? own
                : own.thenCombineAsync(
                        home.list(mailboxes),
                        (kept, others) -> Stream.concat(
                                        kept.stream(),
                                        others.stream()
                                                .filter(row -> excerpt.finds(nameOf(row))
                                                        && isExternal(new Name(nameOf(row), mailboxes))))
                                .sorted(Comparator.comparingLong(Homes::depthOf).reversed())
                                .limit(excerpt.count())
                                .sorted(Comparator.comparing(Homes::nameOf))
                                .toList());
    }

    private static long depthOf(Map<String, Object> row) {
        return row.get("depth") instanceof Number depth ? depth.longValue() : 0;
    }

    private static String nameOf(Map<String, Object> row) {
        return String.valueOf(row.get("name"));
    }

    List<String> problems() {
        if (names.get().isEmpty()) {
            return List.of();
        }
        Stream<String> stayers = engine.names().stream()
                .filter(names.get()::contains)
                .limit(10)
                .map(
                        "The %s is named as external, but stays on this hub's disk until it is deleted. Export it first."
                                ::formatted);
        return Stream.concat(
                        stayers, Stream.of("External queues have no provider.").filter(sentence -> external == null))
                .toList();
    }

    @Override
    public void close() {
        Threads.stop(pool);
    }
}
