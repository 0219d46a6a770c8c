package io.waypost.dispatcher.internal.session;

import io.waypost.ErrorCode;
import io.waypost.WaypostException;
import io.waypost.dispatcher.internal.flow.Memory;
import io.waypost.time.Threads;
import io.waypost.time.Ticker;
import io.waypost.transport.Connection;
import io.waypost.transport.Endpoint;
import java.security.KeyPair;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What all connections share, and the clock that drives them. Any thread may call it. */
public final class Exchange implements AutoCloseable {

    private static final Logger LOG = LoggerFactory.getLogger(Exchange.class);

    final Memory memory = new Memory();
    final Extensions extensions = new Extensions();
    final Sheddings sheddings = new Sheddings();
    final Admission admission = new Admission();
    final Roster roster;
    final ExecutorService workers = Threads.growing("handler");
    final ExecutorService cryptography =
            Threads.bounded("handshake", Runtime.getRuntime().availableProcessors());
    final KeyPair keys;
    final String version;
    private final BooleanSupplier ready;
    private final Set<Line> lines = ConcurrentHashMap.newKeySet();
    private final Ticker ticker = new Ticker("dispatcher", failure -> LOG.error("A timer failed.", failure));
    private volatile Limits limits;
    private volatile boolean stopping;

    /** {@code ready} is whether every installed part of the hub is running. */
    public Exchange(KeyPair keys, String version, Limits limits, BooleanSupplier ready) {
        this.keys = keys;
        this.version = version;
        this.limits = limits;
        this.ready = ready;
        this.roster = new Roster(extensions, workers);
        ticker.every(Ticker.TICK, this::tick);
    }

    public void configure(Limits changed) {
        limits = changed;
    }

    public Limits limits() {
        return limits;
    }

    public Memory memory() {
        return memory;
    }

    public Extensions extensions() {
        return extensions;
    }

    public Roster roster() {
        return roster;
    }

    public Sheddings sheddings() {
        return sheddings;
    }

    boolean isReady() {
        return ready.getAsBoolean();
    }

    /** Greets a client that has dialled in. */
    public Endpoint accept(Connection connection, BooleanSupplier anonymousAllowed) {
        return open(connection, line -> Greeting.remote(this, line, anonymousAllowed));
    }

    /** Welcomes a bundle. */
    public Endpoint acceptLocal(Connection connection, String symbolicName) {
        return open(connection, line -> Greeting.local(this, line, symbolicName));
    }

    private Endpoint open(Connection connection, Consumer<Line> greeting) {
        Line line = new Line(connection, memory, lines::remove);
        lines.add(line);
        if (stopping) {
            line.end(shutdown());
        } else if (connection.remote() != null && roster.size() >= limits.maxConnections()) {
            line.end(ErrorCode.LIMIT.because(
                    "The hub has its limit of %d connections (maxConnections).".formatted(limits.maxConnections())));
        } else {
            greeting.accept(line);
        }
        return line;
    }

    private void tick() {
        memory.tick();
        lines.forEach(Line::tick);
    }

    private static WaypostException shutdown() {
        return ErrorCode.SHUTDOWN.because("The hub is stopping.");
    }

    /** Tells every client, and gives each a bounded time to take what is queued for it. */
    @Override
    public void close() {
        stopping = true;
        lines.forEach(line -> line.end(shutdown()));
        long deadline = System.nanoTime() + Line.LONGEST_DRAIN.plusSeconds(1).toNanos();
        while (!lines.isEmpty() && System.nanoTime() - deadline < 0) {
            LockSupport.parkNanos(Duration.ofMillis(10).toNanos());
        }
        lines.forEach(line -> line.abort(shutdown()));
        ticker.close();
        Threads.stop(cryptography);
        workers.shutdown();
    }
}
