package io.waypost.dispatcher.internal;

import io.waypost.ErrorCode;
import io.waypost.dispatcher.StatusSource;
import io.waypost.dispatcher.config.FileWatch;
import io.waypost.dispatcher.config.Settings;
import io.waypost.dispatcher.gateway.Gateways;
import io.waypost.dispatcher.hubs.OtherHubs;
import io.waypost.dispatcher.internal.extension.Extensions;
import io.waypost.dispatcher.internal.listen.ListenerSpec;
import io.waypost.dispatcher.internal.listen.Listeners;
import io.waypost.dispatcher.internal.listen.Pipe;
import io.waypost.dispatcher.internal.listen.ServerTls;
import io.waypost.dispatcher.internal.listen.Sockets;
import io.waypost.dispatcher.internal.session.Exchange;
import io.waypost.dispatcher.internal.session.Limits;
import io.waypost.dispatcher.internal.session.Roster;
import io.waypost.dispatcher.internal.session.SessionControl;
import io.waypost.dispatcher.internal.status.HubActions;
import io.waypost.dispatcher.internal.status.StatusReport;
import io.waypost.message.MessageLimits;
import io.waypost.peer.Located;
import io.waypost.text.Printable;
import io.waypost.time.Threads;
import io.waypost.time.Ticker;
import io.waypost.transport.Address;
import io.waypost.transport.Connection;
import io.waypost.transport.Endpoint;
import io.waypost.transport.LocalTransport;
import io.waypost.transport.Pem;
import io.waypost.transport.Transport;
import io.waypost.wire.HubKey;
import io.waypost.wire.Installation;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ExecutorService;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The hub's core, assembled: settings, listeners, sessions and status. It needs no container. */
public final class Dispatcher implements StatusSource, LocalTransport {

    private static final Logger LOG = LoggerFactory.getLogger(Dispatcher.class);

    private final Installation installation;
    private final String version;

    private final Settings<DispatcherConfig> settings = new Settings<>(
            DispatcherConfig.class,
            DispatcherConfig.PID,
            Map.of(
                    "listeners",
                    ListenerSpec::parse,
                    "name",
                    Dispatcher::checkName,
                    "advertisedHost",
                    Dispatcher::checkHost));

    private final ExecutorService pipes = Threads.growing("pipe");
    private final Ticker housekeeping = new Ticker("listeners", failure -> LOG.error("A timer failed.", failure));
    private final LastingKeys keys;
    private final Exchange exchange;
    private final Listeners listeners;
    private final ServerTls tls = new ServerTls();
    private final GatewayPorts gateways;
    private final StatusReport status;
    private volatile String advertisedHost = "";

    /** {@code installedParts} is the parts that must report before the hub is ready. */
    public Dispatcher(
            Transport transport,
            Installation installation,
            String version,
            Supplier<Set<String>> installedParts,
            Map<String, ?> properties) {
        this.installation = installation;
        this.version = version;

        keys = LastingKeys.load(installation);
        keys.problems().forEach(LOG::error);
        DispatcherConfig config = settings.apply(properties);
        exchange = new Exchange(transport, keys.pair(), version, limits(config, keys), this::isReady);
        status = new StatusReport(exchange, this, installedParts);
        listeners = new Listeners(installation.addresses(), tls, new Sockets(transport, exchange::accept));
        gateways = new GatewayPorts(transport, installation, exchange, tls);
        extensions().actions.putLast(new HubActions(status, exchange, sessions()));
        apply(config);
        housekeeping.every(FileWatch.PERIOD, this::poll);
    }

    private void poll() {
        boolean tlsChanged = tls.poll();
        listeners.poll(tlsChanged);
        gateways.poll(tlsChanged);
    }

    private boolean isReady() {
        return status.isReady();
    }

    private static void checkName(String name) {
        if (!name.isEmpty()) {
            Located.checkHub(name);
        }
    }

    private static void checkHost(String host) {
        if (!host.matches("[\\w.-]*|[\\p{XDigit}:.]+")) {
            throw ErrorCode.CONFIGURATION.because(
                    "%s is not a host name or IP address.".formatted(Printable.quote(host)));
        }
    }

    public void configure(Map<String, ?> properties) {
        apply(settings.apply(properties));
    }

    private void apply(DispatcherConfig config) {
        long budget = config.memoryBudgetBytes() > 0
                ? config.memoryBudgetBytes()
                : Runtime.getRuntime().maxMemory() / 4;
        Path etc = installation.etc();
        advertisedHost = config.advertisedHost();
        exchange.configure(limits(config, keys));
        extensions().require(List.of(config.requiredExtensions()));
        exchange.memory().configure(budget, config.maxOutboxBytes());
        tls.configure(new ServerTls.Source(
                new Pem.Credentials(etc.resolve(config.tlsCertificate()), etc.resolve(config.tlsKey())),
                config.tlsClientCa().isEmpty() ? null : etc.resolve(config.tlsClientCa())));
        listeners.configure(List.of(config.listeners()), advertisedHost);
        gateways.poll(true);
    }

    private static Limits limits(DispatcherConfig config, LastingKeys keys) {
        return new Limits(
                config.name().isEmpty() ? keys.defaultName() : config.name(),
                new MessageLimits(config.maxMessageBytes(), config.maxAttributes(), config.maxNesting()),
                config.maxTopicBytes(),
                config.maxConnections(),
                config.maxPendingLogins(),
                config.maxPendingRequests(),
                config.maxLinks(),
                config.identifySeconds(),
                config.heartbeatSeconds(),
                config.stallSeconds(),
                config.serviceWaitSeconds(),
                config.handlerSeconds());
    }

    public Extensions extensions() {
        return exchange.extensions();
    }

    public Roster roster() {
        return exchange.roster();
    }

    public OtherHubs otherHubs() {
        return exchange.otherHubs();
    }

    public Gateways gateways() {
        return gateways;
    }

    public StatusReport status() {
        return status;
    }

    /** A new one for each bundle that asks. */
    public SessionControl sessions() {
        return new SessionControl(exchange);
    }

    @Override
    public <E extends Endpoint> E connect(Caller caller, Function<Connection, E> endpoint) {
        return Pipe.join(pipes, endpoint, connection -> exchange.acceptLocal(connection, caller));
    }

    @Override
    public String part() {
        return "dispatcher";
    }

    @Override
    public Map<String, Object> identity() {
        return Map.of(
                "name", exchange.limits().hubName(),
                "version", version,
                "key", new HubKey(keys.pair().getPublic()).toString(),
                "listeners",
                        listeners.addresses().stream().map(Address::toString).toList(),
                "advertisedHost", advertisedHost);
    }

    @Override
    public Map<String, Object> figures() {
        return Map.of("settings", settings.describe());
    }

    @Override
    public List<String> problems() {
        return Stream.of(
                        keys.problems(),
                        settings.problems(),
                        listeners.problems(),
                        tls.problems(),
                        extensions().problems())
                .flatMap(List::stream)
                .toList();
    }

    /** Returns whether every client took what was queued for it in the time allowed. */
    public boolean stop() {
        housekeeping.close();
        listeners.close();
        long unfinished = exchange.stop();
        pipes.shutdown();
        return unfinished == 0;
    }
}
