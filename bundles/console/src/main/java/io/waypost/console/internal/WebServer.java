package io.waypost.console.internal;

import io.waypost.time.Threads;
import io.waypost.transport.Transport;
import jakarta.servlet.Servlet;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.Hashtable;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Consumer;
import java.util.function.Supplier;
import javax.net.ssl.SSLEngine;
import org.apache.felix.http.base.internal.HttpServiceController;
import org.eclipse.jetty.ee11.servlet.ServletContextHandler;
import org.eclipse.jetty.ee11.servlet.ServletHolder;
import org.eclipse.jetty.io.Connection;
import org.eclipse.jetty.server.AbstractConnectionFactory;
import org.eclipse.jetty.server.ConnectionFactory;
import org.eclipse.jetty.server.ConnectionMetaData;
import org.eclipse.jetty.server.HttpConfiguration;
import org.eclipse.jetty.server.HttpConnectionFactory;
import org.eclipse.jetty.server.NetworkConnectionLimit;
import org.eclipse.jetty.server.SecureRequestCustomizer;
import org.eclipse.jetty.server.Server;
import org.eclipse.jetty.server.ServerConnector;
import org.eclipse.jetty.util.component.LifeCycle;
import org.eclipse.jetty.util.ssl.SslContextFactory;
import org.eclipse.jetty.util.thread.QueuedThreadPool;
import org.jspecify.annotations.Nullable;
import org.osgi.framework.BundleContext;
import org.osgi.framework.FrameworkUtil;
import org.osgi.framework.ServiceRegistration;
import org.osgi.service.servlet.whiteboard.HttpWhiteboardConstants;

/** Jetty with Felix's servlet whiteboard in it, on ports that follow the hub's rules for listeners. Any thread may call it. */
final class WebServer implements AutoCloseable {

    /** Longer than a scraper's usual pause, since each new connection logs in anew. */
    static final Duration IDLE_CONNECTION = Duration.ofSeconds(75);

    /** At the limit of connections the idle ones make room. A stream of events is never quiet for this long. */
    private static final Duration IDLE_WHEN_FULL = Duration.ofSeconds(3);

    private static final Duration STALLED_REQUEST = Duration.ofSeconds(30);

    /** A request may wait for a password check or for a stream's events, so each has a thread of its own. */
    private final ExecutorService requests = Executors.newThreadPerTaskExecutor(
            Thread.ofVirtual().name("waypost-http").factory());

    private final Server server;
    private final HttpServiceController whiteboard;
    private final List<ServiceRegistration<Servlet>> registrations;
    private final Connection.Listener closings;
    private final List<NetworkConnectionLimit> limits = new CopyOnWriteArrayList<>();
    private volatile int maxConnections = 1;

    /** {@code closed} is given the id of each connection that has ended, on a thread that must not block. */
    @SuppressWarnings("JdkObsolete") // Felix asks for a Hashtable.
    WebServer(BundleContext context, Map<String, Servlet> servlets, Consumer<String> closed) {
        QueuedThreadPool threads = new QueuedThreadPool(64, 1, 30_000, 0, null, null, Threads.named("console"));
        threads.setVirtualThreadsExecutor(requests);
        server = new Server(threads);
        whiteboard = new HttpServiceController(context);
        ServletContextHandler handler = new ServletContextHandler("/");
        handler.addServlet(new ServletHolder(whiteboard.createDispatcherServlet()), "/*");
        server.setHandler(handler);
        LifeCycle.start(server);

        whiteboard.register(handler.getServletContext(), new Hashtable<>());
        registrations = servlets.entrySet().stream()
                .map(servlet -> context.registerService(
                        Servlet.class,
                        servlet.getValue(),
                        FrameworkUtil.asDictionary(
                                Map.of(HttpWhiteboardConstants.HTTP_WHITEBOARD_SERVLET_PATTERN, servlet.getKey()))))
                .toList();
        closings = new Connection.Listener() {
            @Override
            public void onClosed(Connection connection) {
                if (connection instanceof ConnectionMetaData http) {
                    closed.accept(http.getId());
                }
            }
        };
    }

    /** For each port. */
    void setMaxConnections(int most) {
        maxConnections = most;
        limits.forEach(limit -> limit.setMaxNetworkConnectionCount(most));
    }

    Transport.Port bind(InetSocketAddress address, @Nullable Supplier<SSLEngine> tls) throws IOException {
        HttpConfiguration settings = new HttpConfiguration();
        settings.setSendServerVersion(false);
        settings.setIdleTimeout(STALLED_REQUEST.toMillis());
        // The name in the hub's certificate is for the client to check.
        settings.addCustomizer(new SecureRequestCustomizer(false));
        ConnectionFactory[] layers = AbstractConnectionFactory.getFactories(
                tls == null ? null : new HubTls(tls), new HttpConnectionFactory(settings));
        ServerConnector connector = new ServerConnector(server, 1, 1, layers);
        connector.setHost(address.getAddress().getHostAddress());
        connector.setPort(address.getPort());
        connector.setIdleTimeout(IDLE_CONNECTION.toMillis());
        connector.addBean(closings);
        connector.open();

        NetworkConnectionLimit limit = new NetworkConnectionLimit(maxConnections, connector);
        limit.setEndPointIdleTimeout(IDLE_WHEN_FULL.toMillis());
        LifeCycle.start(limit);
        limits.add(limit);
        server.addConnector(connector);
        LifeCycle.start(connector);
        return new Transport.Port() {
            @Override
            public int number() {
                return connector.getLocalPort();
            }

            @Override
            public void close() {
                LifeCycle.stop(connector);
                server.removeConnector(connector);
                limits.remove(limit);
            }
        };
    }

    /** Takes each engine from the hub, so a renewed certificate applies here too. */
    private static final class HubTls extends SslContextFactory.Server {
        private final Supplier<SSLEngine> engines;

        HubTls(Supplier<SSLEngine> engines) {
            this.engines = engines;
        }

        @Override
        public SSLEngine newSSLEngine() {
            return engines.get();
        }

        @Override
        public SSLEngine newSSLEngine(String host, int port) {
            return engines.get();
        }
    }

    @Override
    public void close() {
        Threads.stop(requests);
        registrations.forEach(ServiceRegistration::unregister);
        whiteboard.stop();
        LifeCycle.stop(server);
    }
}
