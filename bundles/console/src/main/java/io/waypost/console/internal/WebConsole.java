package io.waypost.console.internal;

import io.waypost.ErrorCode;
import io.waypost.client.Hubs;
import io.waypost.dispatcher.HubStatus;
import io.waypost.dispatcher.Sessions;
import io.waypost.dispatcher.StatusSource;
import io.waypost.dispatcher.config.Settings;
import io.waypost.dispatcher.gateway.Gateways;
import io.waypost.time.Ticker;
import io.waypost.transport.Address;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.osgi.framework.BundleContext;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.ConfigurationPolicy;
import org.osgi.service.component.annotations.Deactivate;
import org.osgi.service.component.annotations.Modified;
import org.osgi.service.component.annotations.Reference;
import org.osgi.service.component.annotations.ReferenceCardinality;
import org.osgi.service.component.annotations.ReferencePolicy;
import org.osgi.service.metatype.annotations.Designate;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Serves the hub over HTTP. It starts before the hub is ready, so that it can say so. */
@Component(
        configurationPid = ConsoleConfig.PID,
        configurationPolicy = ConfigurationPolicy.REQUIRE,
        immediate = true,
        service = StatusSource.class)
@Designate(ocd = ConsoleConfig.class)
public final class WebConsole implements StatusSource, AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(WebConsole.class);

    private final Settings<ConsoleConfig> settings;
    private final Ticker ticker = new Ticker("console", failure -> LOG.error("A timer failed.", failure));
    private final Visitors visitors;
    private final Failures failures = new Failures();
    private final ApiServlet api;
    private final WebServer server;
    private final Gateways.Ports ports;

    @Activate
    public WebConsole(
            @Reference HubStatus status,
            @Reference Sessions sessions,
            @Reference Gateways gateways,
            BundleContext context,
            Map<String, Object> properties) {
        settings = new Settings<>(
                ConsoleConfig.class,
                ConsoleConfig.PID,
                Map.of("listeners", listener -> checkListener(gateways, listener)));
        visitors = new Visitors(sessions);
        api = new ApiServlet(visitors, failures);
        server = new WebServer(
                context,
                Map.of(
                        "/", new PageServlet(failures),
                        "/api/*", api,
                        "/metrics", new MetricsServlet(visitors, failures),
                        "/health/*", new HealthServlet(status, failures)),
                visitors::connectionClosed);
        ports = gateways.openOwn("console", server::bind);
        configure(properties);
        ticker.every(Duration.ofSeconds(1), visitors::sweep);
    }

    private static void checkListener(Gateways gateways, String listener) {
        gateways.checkListener(listener);
        if (listener.matches("(?i).*[;\\s](anonymous|clientCertificates).*")) {
            throw ErrorCode.CONFIGURATION.because(
                    "The console takes only passwords, so its listeners have no option but plaintext=.");
        }
    }

    @Modified
    public void configure(Map<String, Object> properties) {
        ConsoleConfig config = settings.apply(properties);
        visitors.setLongestIdle(Duration.ofSeconds(config.sessionIdleSeconds()));
        api.setMaxStreams(config.maxStreams());
        server.setMaxConnections(config.maxConnections());
        ports.configure(List.of(config.listeners()));
    }

    @Reference(cardinality = ReferenceCardinality.OPTIONAL, policy = ReferencePolicy.DYNAMIC)
    public void setHubs(Hubs hubs) {
        visitors.use(hubs);
    }

    public void unsetHubs(Hubs hubs) {
        visitors.lose(hubs);
    }

    @Override
    public String part() {
        return "console";
    }

    @Override
    public Map<String, Object> figures() {
        return Map.of(
                "console",
                ports.addresses().stream().map(WebConsole::urlOf).toList(),
                Failures.FIGURE,
                failures.byStatus());
    }

    private static String urlOf(Address address) {
        return address.toString().replaceFirst("^\\w+:", address.isEncrypted() ? "https://" : "http://") + "/";
    }

    @Override
    public List<String> problems() {
        return Stream.concat(
                        settings.problems().stream(), ports.problems().stream().map("Console: "::concat))
                .toList();
    }

    @Deactivate
    @Override
    public void close() {
        ticker.close();
        ports.close();
        server.close();
        visitors.close();
    }
}
