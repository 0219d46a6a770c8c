package io.waypost.client.internal;

import io.waypost.mina.MinaTransport;
import io.waypost.time.Threads;
import io.waypost.time.Ticker;
import io.waypost.transport.Transport;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The threads that all of a JVM's clients share. They end when the last client closes. Any thread may call it. */
public final class ClientRuntime {

    private static final Logger LOG = LoggerFactory.getLogger(ClientRuntime.class);

    private static @Nullable ClientRuntime current;

    final ExecutorService pool = Threads.growing("client");
    final Ticker ticker = new Ticker("client-timer", failure -> LOG.error("A timer failed.", failure));
    final HelloWatch hello = new HelloWatch();

    private final Set<Lifeline> clients = ConcurrentHashMap.newKeySet();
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
