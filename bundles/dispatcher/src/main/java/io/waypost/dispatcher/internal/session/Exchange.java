package io.waypost.dispatcher.internal.session;

import static java.util.Objects.requireNonNull;

import io.waypost.ErrorCode;
import io.waypost.WaypostException;
import io.waypost.dispatcher.access.Principal;
import io.waypost.dispatcher.gateway.Interpreter;
import io.waypost.dispatcher.gateway.Visit;
import io.waypost.dispatcher.hubs.OtherHubs;
import io.waypost.dispatcher.internal.extension.Extensions;
import io.waypost.dispatcher.internal.flow.Memory;
import io.waypost.time.Threads;
import io.waypost.time.Ticker;
import io.waypost.transport.Address;
import io.waypost.transport.Connection;
import io.waypost.transport.Endpoint;
import io.waypost.transport.LocalTransport;
import io.waypost.transport.Transport;
import java.net.InetSocketAddress;
import java.security.KeyPair;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What all connections share, and the clock that drives them. Any thread may call it. */
public final class Exchange {

    private static final Logger LOG = LoggerFactory.getLogger(Exchange.class);
    private static final Duration LONGEST_SILENCE = Duration.ofSeconds(30);

    final Memory memory = new Memory();
    final ExecutorService workers = Threads.growing("handler");
    final Extensions extensions = new Extensions(workers);
    final Sheddings sheddings = new Sheddings();
    final Losses losses = new Losses();
    final Admission admission = new Admission();
    final Roster roster = new Roster(extensions.events);
    final Directory directory = new Directory(this);
    final Presence presence = new Presence(workers);
    final Links links = new Links(this);
    final Credentials credentials = new Credentials();
    final ExecutorService cryptography =
            Threads.bounded("handshake", Runtime.getRuntime().availableProcessors());
    final Envoys envoys = new Envoys(this);
    final Transport transport;
    final KeyPair keys;
    final String version;
    private final BooleanSupplier ready;
    private final Set<Line> lines = ConcurrentHashMap.newKeySet();
    private final Ticker ticker = new Ticker("dispatcher", failure -> LOG.error("A timer failed.", failure));
    private volatile Limits limits;
    private volatile boolean stopping;
    private volatile long lastTick = System.nanoTime();

    /** {@code ready} is whether every installed part of the hub is running. */
    public Exchange(Transport transport, KeyPair keys, String version, Limits limits, BooleanSupplier ready) {
        this.transport = transport;
        this.keys = keys;
        this.version = version;
        this.limits = limits;
        this.ready = ready;
        extensions.actions.putLast(new PeerActions(this));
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

    public Losses losses() {
        return losses;
    }

    public OtherHubs otherHubs() {
        return envoys;
    }

    boolean isReady() {
        return ready.getAsBoolean();
    }

    /** Greets a client that has dialled in. */
    public Endpoint accept(Connection connection, Address.Type type, BooleanSupplier anonymousAllowed) {
        InetSocketAddress remote = requireNonNull(connection.remote());
        Entrance entrance = Entrance.of(type.keyword(), remote, anonymousAllowed);
        return open(newLine(connection), true, line -> Greeting.remote(this, line, entrance));
    }

    /** Welcomes a bundle, or logs in a client that a bundle speaks for. */
    public Endpoint acceptLocal(Connection connection, LocalTransport.Caller caller) {
        return open(newLine(connection), caller.origin() != null, line -> Greeting.local(this, line, caller));
    }

    public Visit acceptGuest(
            String protocol, Connection socket, BooleanSupplier anonymousAllowed, Interpreter interpreter) {
        return Guest.arrive(
                this, interpreter, socket, Entrance.of(protocol, requireNonNull(socket.remote()), anonymousAllowed));
    }

    public Visit actFor(Principal principal, String name, Interpreter interpreter) {
        return Guest.standIn(this, interpreter, principal, name);
    }

    Line newLine(Connection connection) {
        Line line = new Line(connection, memory, lines::remove);
        lines.add(line);
        return line;
    }

    Endpoint open(Line line, boolean limited, Consumer<Line> greeting) {
        if (stopping) {
            line.end(shutdown());
        } else if (limited && roster.size() >= limits.maxConnections()) {
            WaypostException refusal = ErrorCode.LIMIT.because(
                    "The hub has its limit of %d connections (maxConnections).".formatted(limits.maxConnections()));
            admission.logOverflow(refusal);
            losses.count(Losses.Kind.LOGIN_REFUSED, refusal);
            line.end(refusal);
        } else {
            greeting.accept(line);
        }
        return line;
    }

    private void tick() {
        memory.tick();
        extensions.events.tick(Limits.ticks(limits.handlerSeconds()));
        lines.forEach(Line::tick);
        lastTick = System.nanoTime();
    }

    public boolean isTicking() {
        return System.nanoTime() - lastTick < LONGEST_SILENCE.toNanos();
    }

    private static WaypostException shutdown() {
        return ErrorCode.SHUTDOWN.because("The hub is stopping.");
    }

    /** Tells every client, gives each a bounded time to take what is queued for it, and returns how many did not. */
    public long stop() {
        stopping = true;
        presence.close();
        List<Line> told = List.copyOf(lines);
        told.forEach(line -> line.end(shutdown()));
        long deadline = System.nanoTime() + Line.LONGEST_DRAIN.plusSeconds(1).toNanos();
        while (!lines.isEmpty() && System.nanoTime() - deadline < 0) {
            LockSupport.parkNanos(Duration.ofMillis(10).toNanos());
        }
        long unfinished = told.stream().filter(Line::leavesUnsent).count();
        lines.forEach(line -> line.abort(shutdown()));
        ticker.close();
        Threads.stop(cryptography);
        workers.shutdown();
        if (unfinished == 0) {
            LOG.info(
                    "The hub has stopped. Shutdown finished: all {} clients were told and sent what was queued.",
                    told.size());
        } else {
            LOG.warn(
                    "The hub has stopped. Shutdown did not finish: {} of {} clients had not taken what was queued after {} s.",
                    unfinished,
                    told.size(),
                    Line.LONGEST_DRAIN.toSeconds());
        }
        return unfinished;
    }
}
