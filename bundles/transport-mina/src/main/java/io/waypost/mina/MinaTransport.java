package io.waypost.mina;

import io.waypost.mina.internal.IoThread;
import io.waypost.mina.internal.Processor;
import io.waypost.mina.internal.SessionEvents;
import io.waypost.mina.internal.SocketConnection;
import io.waypost.mina.internal.UdpSocket;
import io.waypost.time.Threads;
import io.waypost.transport.Connection;
import io.waypost.transport.Datagrams;
import io.waypost.transport.Endpoint;
import io.waypost.transport.Transport;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.function.Supplier;
import javax.net.ssl.SSLEngine;
import org.apache.mina.core.future.ConnectFuture;
import org.apache.mina.core.service.IoProcessor;
import org.apache.mina.core.service.SimpleIoProcessorPool;
import org.apache.mina.transport.socket.SocketSessionConfig;
import org.apache.mina.transport.socket.nio.NioSession;
import org.apache.mina.transport.socket.nio.NioSocketAcceptor;
import org.apache.mina.transport.socket.nio.NioSocketConnector;
import org.jspecify.annotations.Nullable;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.Deactivate;

/** Carries connections on pools of I/O threads, which run only while there are some. */
@Component(service = Transport.class)
public final class MinaTransport implements Transport, AutoCloseable {

    private static final int BACKLOG = 4096;

    private record PoolKey(InetSocketAddress address, int threads) {}

    private final ExecutorService ioThreads = Executors.newCachedThreadPool(IoThread::new);
    private final ExecutorService handshakes =
            Threads.bounded("tls", Runtime.getRuntime().availableProcessors());
    private final IoProcessor<NioSession> processors =
            newPool(Math.max(1, Runtime.getRuntime().availableProcessors() / 2));

    /** A listener's own outlasts it, as its connections do. */
    private final Map<PoolKey, IoProcessor<NioSession>> ownPools = new ConcurrentHashMap<>();

    private final NioSocketConnector connector = new NioSocketConnector(ioThreads, processors);

    public MinaTransport() {
        configure(connector.getSessionConfig());
        connector.setHandler(new SessionEvents(session -> {}));
        connector.setConnectTimeoutMillis(Duration.ofDays(1).toMillis());
    }

    @Override
    public Port listen(
            InetSocketAddress address,
            int threads,
            @Nullable Supplier<SSLEngine> tls,
            Function<Connection, Endpoint> endpoints)
            throws IOException {
        NioSocketAcceptor acceptor = new NioSocketAcceptor(
                ioThreads,
                threads == 0
                        ? processors
                        : ownPools.computeIfAbsent(new PoolKey(address, threads), key -> newPool(threads)));
        configure(acceptor.getSessionConfig());
        acceptor.setReuseAddress(true);
        acceptor.setBacklog(BACKLOG);
        acceptor.setCloseOnDeactivation(false);
        acceptor.setHandler(new SessionEvents(
                session -> SocketConnection.prepare(session, tls == null ? null : tls.get(), handshakes, endpoints)));
        try {
            acceptor.bind(address);
        } catch (IOException e) {
            acceptor.dispose();
            throw e.getCause() instanceof IOException cause ? cause : e;
        }
        int number = acceptor.getLocalAddress().getPort();
        return new Port() {
            @Override
            public int number() {
                return number;
            }

            @Override
            public void close() {
                acceptor.dispose();
            }
        };
    }

    @Override
    public <E extends Endpoint> E dial(
            InetSocketAddress address, @Nullable SSLEngine tls, Duration timeout, Function<Connection, E> endpoint)
            throws IOException {
        CompletableFuture<E> made = new CompletableFuture<>();
        ConnectFuture attempt = connector.connect(
                address,
                (session, future) -> SocketConnection.prepare(session, tls, handshakes, connection -> {
                    E opened = endpoint.apply(connection);
                    if (!made.complete(opened)) {
                        connection.close();
                    }
                    return opened;
                }));
        attempt.addListener(finished -> {
            if (attempt.getException() != null) {
                made.completeExceptionally(attempt.getException());
            }
        });
        try {
            return made.orTimeout(timeout.toNanos(), TimeUnit.NANOSECONDS).join();
        } catch (CompletionException e) {
            attempt.cancel();
            throw e.getCause() instanceof IOException cause ? cause : new IOException("no answer", e);
        }
    }

    @Override
    public Datagrams bind(InetSocketAddress address, Datagrams.Receiver receiver) throws IOException {
        return new UdpSocket(address, receiver);
    }

    private IoProcessor<NioSession> newPool(int threads) {
        return new SimpleIoProcessorPool<>(Processor.class, ioThreads, threads, null);
    }

    private static void configure(SocketSessionConfig config) {
        config.setTcpNoDelay(true);
        // MINA allocates this much for each read, and Processor reads elsewhere.
        config.setMinReadBufferSize(1);
        config.setReadBufferSize(1);
        // MINA's time-out follows the wall clock; the endpoints have their own.
        config.setWriteTimeout(0);
    }

    /** Closes every connection. */
    @Deactivate
    @Override
    public void close() {
        connector.dispose();
        processors.dispose();
        ownPools.values().forEach(IoProcessor::dispose);
        Threads.stop(handshakes);
        Threads.stop(ioThreads);
    }
}
