package io.waypost.dispatcher.internal;

import io.waypost.ErrorCode;
import io.waypost.dispatcher.ActionHandler;
import io.waypost.dispatcher.HubStatus;
import io.waypost.dispatcher.Session;
import io.waypost.dispatcher.StatusSource;
import io.waypost.dispatcher.config.FileWatch;
import io.waypost.dispatcher.config.Settings;
import io.waypost.dispatcher.internal.listen.ListenerSpec;
import io.waypost.dispatcher.internal.listen.Listeners;
import io.waypost.dispatcher.internal.listen.Pipe;
import io.waypost.dispatcher.internal.listen.ServerTls;
import io.waypost.dispatcher.internal.session.Exchange;
import io.waypost.dispatcher.internal.session.Extensions;
import io.waypost.dispatcher.internal.session.Limits;
import io.waypost.dispatcher.internal.session.Roster;
import io.waypost.message.Message;
import io.waypost.message.MessageLimits;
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
import io.waypost.wire.Names;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The hub's core, assembled: settings, listeners, sessions and status. It needs no container. */
public final class Dispatcher implements HubStatus, LocalTransport, AutoCloseable {

    private static final Logger LOG = LoggerFactory.getLogger(Dispatcher.class);

    private final Installation installation;
    private final String version;
    private final Supplier<Set<String>> installedParts;
    private final long started = System.nanoTime();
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
    private final List<StatusSource> sources = new CopyOnWriteArrayList<>();
    private final ExecutorService pipes = Threads.growing("pipe");
    private final Ticker housekeeping = new Ticker("listeners", failure -> LOG.error("A timer failed.", failure));
    private final LastingKeys keys;
    private final Exchange exchange;
    private final Listeners listeners;
    private volatile String advertisedHost = "";

    private record Action(String action, Supplier<Message> answer) implements ActionHandler {

        @Override
        public Message handle(Session caller, Message request) {
            return answer.get();
        }
    }

    /** {@code installedParts} is the parts that must report before the hub is ready. */
    public Dispatcher(
            Transport transport,
            Installation installation,
            String version,
            Supplier<Set<String>> installedParts,
            Map<String, ?> properties) {
        this.installation = installation;
        this.version = version;
        this.installedParts = installedParts;
        keys = LastingKeys.load(installation);
        keys.problems().forEach(LOG::error);
        DispatcherConfig config = settings.apply(properties);
        exchange = new Exchange(
                keys.pair(), version, limits(config, keys), () -> missingParts().isEmpty());
        listeners = new Listeners(transport, installation.addresses(), exchange::accept);
        extensions().addAction(new Action(Names.STATUS, this::report));
        extensions().addAction(new Action(Names.CLIENT_LIST, () -> Message.of("clients", roster().describe())));
        apply(config);
        housekeeping.every(FileWatch.PERIOD, listeners::poll);
    }

    private static void checkName(String name) {
        if (!name.matches("[\\w.-]{0,64}")) {
            throw ErrorCode.CONFIGURATION.because(
                    "A hub's name has up to 64 letters, digits, dots, dashes and underscores.");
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
        exchange.memory().configure(budget, config.maxOutboxBytes());
        listeners.configure(
                Stream.of(config.listeners()).map(ListenerSpec::parse).toList(),
                new ServerTls.Source(
                        new Pem.Credentials(etc.resolve(config.tlsCertificate()), etc.resolve(config.tlsKey())),
                        config.tlsClientCa().isEmpty() ? null : etc.resolve(config.tlsClientCa())),
                advertisedHost);
    }

    private static Limits limits(DispatcherConfig config, LastingKeys keys) {
        return new Limits(
                config.name().isEmpty() ? keys.defaultName() : config.name(),
                new MessageLimits(config.maxMessageBytes(), config.maxAttributes(), config.maxNesting()),
                config.maxTopicBytes(),
                config.maxConnections(),
                config.maxPendingLogins(),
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

    public List<StatusSource> sources() {
        return sources;
    }

    @Override
    public <E extends Endpoint> E connect(String symbolicName, Function<Connection, E> endpoint) {
        return Pipe.join(pipes, endpoint, connection -> exchange.acceptLocal(connection, symbolicName));
    }

    /** Auth counts whether it is installed or not, since nothing passes without it. */
    Set<String> missingParts() {
        Set<String> missing = new TreeSet<>(installedParts.get());
        sources.forEach(source -> missing.remove(source.part()));
        if (!roster().hasAuth()) {
            missing.add("auth");
        }
        return missing;
    }

    @Override
    public Message report() {
        Set<String> missing = missingParts();
        List<String> problems = new ArrayList<>(keys.problems());
        problems.addAll(settings.problems());
        problems.addAll(listeners.problems());
        Map<String, Object> parts = new HashMap<>();
        for (StatusSource source : sources) {
            parts.put(source.part(), source.figures());
            problems.addAll(source.problems());
        }
        return Message.builder()
                .attribute("name", exchange.limits().hubName())
                .attribute("version", version)
                .attribute("ready", missing.isEmpty())
                .attribute("waitingFor", missing)
                .attribute(
                        "uptimeSeconds",
                        Duration.ofNanos(System.nanoTime() - started).toSeconds())
                .attribute("key", new HubKey(keys.pair().getPublic()).toString())
                .attribute(
                        "listeners",
                        listeners.addresses().stream().map(Address::toString).toList())
                .attribute("advertisedHost", advertisedHost)
                .attribute("clients", roster().size())
                .attribute("bufferedBytes", exchange.memory().used())
                .attribute("budgetBytes", exchange.memory().budget())
                .attribute("shed", exchange.sheddings().describe())
                .attribute("parts", parts)
                .attribute("problems", problems)
                .build();
    }

    @Override
    public void close() {
        housekeeping.close();
        listeners.close();
        exchange.close();
        pipes.shutdown();
    }
}
