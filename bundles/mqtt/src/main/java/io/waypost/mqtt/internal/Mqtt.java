package io.waypost.mqtt.internal;

import static java.util.Objects.requireNonNull;

import io.waypost.ErrorCode;
import io.waypost.dispatcher.ActionCall;
import io.waypost.dispatcher.ActionHandler;
import io.waypost.dispatcher.StatusSource;
import io.waypost.dispatcher.config.Settings;
import io.waypost.dispatcher.gateway.Gateways;
import io.waypost.message.Message;
import io.waypost.mqtt.internal.session.MqttSession;
import io.waypost.mqtt.internal.session.Sessions;
import io.waypost.mqtt.internal.talk.Conversations;
import io.waypost.mqtt.internal.web.Doorway;
import io.waypost.mqtt.internal.web.Handshake;
import io.waypost.store.Store;
import io.waypost.store.StoreFailure;
import io.waypost.time.Ticker;
import io.waypost.transport.Address;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.ConfigurationPolicy;
import org.osgi.service.component.annotations.Deactivate;
import org.osgi.service.component.annotations.Modified;
import org.osgi.service.component.annotations.Reference;
import org.osgi.service.metatype.annotations.Designate;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Lets MQTT clients in. */
@Component(
        configurationPid = MqttConfig.PID,
        configurationPolicy = ConfigurationPolicy.REQUIRE,
        immediate = true,
        service = {ActionHandler.class, StatusSource.class},
        property = "service.ranking:Integer=" + ActionHandler.BUILT_IN_RANKING)
@Designate(ocd = MqttConfig.class)
public final class Mqtt implements ActionHandler, StatusSource, AutoCloseable {

    private static final Logger LOG = LoggerFactory.getLogger(Mqtt.class);

    private static final String LIST = "mqtt-session-list";
    private static final String DELETE = "mqtt-session-delete";
    private static final Duration LONGEST_STOP = Duration.ofSeconds(5);

    private final Settings<MqttConfig> settings;
    private final Gateways gateways;
    private final Store store;
    private final Ticker ticker = new Ticker("mqtt-timer", failure -> LOG.error("A timer failed.", failure));
    private final Gateways.Ports ports;

    private volatile MqttConfig config;
    private volatile @Nullable Conversations conversations;
    private volatile String storeProblem = "";

    @Activate
    public Mqtt(@Reference Gateways gateways, @Reference Store store, Map<String, Object> properties) {
        this.gateways = gateways;
        this.store = store;
        settings = new Settings<>(
                MqttConfig.class,
                MqttConfig.PID,
                Map.of("listeners", gateways::checkListener, "allowedOrigins", Handshake::checkOrigin));
        config = settings.apply(properties);
        ports = gateways.open(
                "mqtt",
                (socket, door) -> new Doorway(
                        socket,
                        () -> List.of(config.allowedOrigins()),
                        requireNonNull(conversations).begin(socket, door)));
        tick();
        ticker.every(Duration.ofSeconds(1), this::tick);
    }

    /** It listens only once it has its sessions. */
    private synchronized void tick() {
        if (conversations != null) {
            conversations.sessions.tick();
            return;
        }
        try {
            conversations = new Conversations(new Sessions(gateways, store, () -> config), () -> config);
            storeProblem = "";
            ports.configure(List.of(config.listeners()));
        } catch (StoreFailure e) {
            storeProblem = "MQTT is closed until its sessions can be read. " + e.getMessage();
        }
    }

    @Modified
    public synchronized void configure(Map<String, Object> properties) {
        config = settings.apply(properties);
        if (conversations != null) {
            ports.configure(List.of(config.listeners()));
        }
    }

    @Deactivate
    @Override
    public void close() {
        ticker.close();
        ports.close();
        Optional.ofNullable(conversations).ifPresent(all -> all.stop(LONGEST_STOP));
    }

    @Override
    public Set<String> actions() {
        return Set.of(LIST, DELETE);
    }

    @Override
    public CompletableFuture<Message> handle(ActionCall call) {
        Sessions sessions = Optional.ofNullable(conversations)
                .orElseThrow(() -> ErrorCode.UNAVAILABLE.because(storeProblem))
                .sessions;
        if (call.action().equals(LIST)) {
            return CompletableFuture.completedFuture(Message.of("sessions", sessions.describe()));
        }
        return sessions.delete(new MqttSession.Key(typed(call, "user"), typed(call, "clientId")))
                .thenApply(found -> Message.of("count", found ? 1 : 0));
    }

    /** The command line makes a number of an identifier such as 42. */
    private static String typed(ActionCall call, String attribute) {
        return call.request().attributes().get(attribute) instanceof Long number
                ? number.toString()
                : call.request().string(attribute);
    }

    @Override
    public String part() {
        return "mqtt";
    }

    @Override
    public Map<String, Object> figures() {
        Map<String, Object> figures = new HashMap<>();
        figures.put(
                "mqttListeners",
                ports.addresses().stream().map(Address::toString).collect(Collectors.joining(", ")));
        Optional.ofNullable(conversations).ifPresent(all -> figures.putAll(all.figures()));
        return figures;
    }

    @Override
    public Map<String, Long> dropped() {
        return Optional.ofNullable(conversations).map(Conversations::dropped).orElse(Map.of());
    }

    @Override
    public List<String> problems() {
        return Stream.of(
                        settings.problems().stream(),
                        ports.problems().stream().map("MQTT: "::concat),
                        Stream.of(storeProblem).filter(text -> !text.isEmpty()))
                .flatMap(each -> each)
                .toList();
    }
}
