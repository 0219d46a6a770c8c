package io.waypost.client.internal;

import io.waypost.mina.MinaTransport;
import io.waypost.time.Threads;
import io.waypost.time.Ticker;
import io.waypost.transport.Transport;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The threads that all of a JVM's clients share. They end when the last client closes. Any thread may call it. */
public final class ClientRuntime {

    private static final Logger LOG = LoggerFactory.getLogger(ClientRuntime.class);

    private static final int REDIALS_AT_ONCE = 64;
    private static @Nullable ClientRuntime current;

    final ExecutorService pool = Threads.growing("client");
    final Ticker ticker = new Ticker("client-timer", failure -> LOG.error("A timer failed.", failure));
    final HelloWatch hello = new HelloWatch();

    private final Set<Lifeline> clients = ConcurrentHashMap.newKeySet();
    private final Map<String, ExecutorService> redials = new HashMap<>();
    private @Nullable MinaTransport transport;
    private int holders;

    private ClientRuntime() {
        ticker.every(Ticker.TICK, () -> clients.forEach(Lifeline::tick));
    }

    static synchronized ClientRuntime acquire() {
        if (current == null) {
            current = new ClientRuntime();
        }
        current.holders++;
        return current;
    }

    void add(Lifeline client) {
        clients.add(client);
    }

    void release(Lifeline client) {
        clients.remove(client);
        synchronized (ClientRuntime.class) {
            if (--holders > 0) {
                return;
            }
            current = null;
        }
        // The caller may be one of the threads that are to end.
        pool.execute(this::stop);
    }

    private synchronized void stop() {
        if (transport != null) {
            transport.close();
        }
        ticker.close();
        pool.shutdown();
        redials.values().forEach(ExecutorService::shutdown);
    }

    /**
     * Where the clients of one hub dial it again. Thousands of handshakes at once would each be so slow that the hub gave up on them, and one hub
     * that does not answer must not hold up the clients of another.
     */
    synchronized Executor redials(String hub) {
        return redials.computeIfAbsent(hub, none -> Threads.bounded("redial", REDIALS_AT_ONCE));
    }

    /** Made on first use, since a client in the container has no socket. */
    synchronized Transport transport() {
        if (pool.isShutdown()) {
            throw ClientHub.closedFailure();
        }
        if (transport == null) {
            transport = new MinaTransport();
        }
        return transport;
    }
}
