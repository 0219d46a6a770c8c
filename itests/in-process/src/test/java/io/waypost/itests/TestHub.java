package io.waypost.itests;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.waypost.auth.Accounts;
import io.waypost.auth.Rule;
import io.waypost.auth.internal.Auth;
import io.waypost.broker.internal.TopicBroker;
import io.waypost.client.Connector;
import io.waypost.client.Hub;
import io.waypost.client.Waypost;
import io.waypost.client.internal.LocalHubs;
import io.waypost.dispatcher.ActionCall;
import io.waypost.dispatcher.ActionHandler;
import io.waypost.dispatcher.internal.Dispatcher;
import io.waypost.harness.Distribution;
import io.waypost.message.Message;
import io.waypost.mina.MinaTransport;
import io.waypost.mqtt.internal.Mqtt;
import io.waypost.overlay.internal.Overlay;
import io.waypost.queue.internal.QueueService;
import io.waypost.siena.internal.SienaFilters;
import io.waypost.store.Store;
import io.waypost.store.StoreFolder;
import io.waypost.store.internal.RocksStore;
import io.waypost.text.TextFiles;
import io.waypost.transport.Address;
import io.waypost.wire.Installation;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/** The hub's real parts on a real socket, wired as Declarative Services would wire them. */
final class TestHub implements BeforeEachCallback, AfterEachCallback {

    static final String PASSWORD = "pässword";
    static final long RESERVE_BYTES = 16 << 20;

    interface Code {
        CompletableFuture<Message> handle(ActionCall call) throws Exception;
    }

    record Handler(String action, Code code) implements ActionHandler {

        @Override
        public Set<String> actions() {
            return Set.of(action);
        }

        @Override
        public CompletableFuture<Message> handle(ActionCall call) throws Exception {
            return code.handle(call);
        }
    }

    Path etc;
    Dispatcher dispatcher;
    Auth auth;
    TopicBroker broker;
    SienaFilters filters;
    RocksStore store;
    QueueService queues;
    Overlay overlay;
    Mqtt mqtt;
    UnaryOperator<Store> storeWrapper = UnaryOperator.identity();
    UnaryOperator<Store> mqttStoreWrapper = UnaryOperator.identity();
    Path dataDirectory;
    private final Map<String, Object> queueSettings = new HashMap<>();
    private final Map<String, Object> overlaySettings = new HashMap<>();
    private boolean withQueues;
    private boolean withOverlay;
    private boolean withMqtt;
    private final Map<String, Object> mqttSettings =
            new HashMap<>(Map.of("listeners", "tcp:127.0.0.1:" + Distribution.freePort()));
    private MinaTransport transport;
    private final Map<String, Object> settings =
            new HashMap<>(Map.of("listeners", "ka:127.0.0.1:" + Distribution.freePort()));
    private final List<AutoCloseable> clients = new CopyOnWriteArrayList<>();

    @Override
    public void beforeEach(ExtensionContext context) throws IOException {
        Awaitility.setDefaultTimeout(Recorder.PATIENCE);
        Awaitility.setDefaultPollInterval(Duration.ofMillis(20));
        etc = Files.createTempDirectory("waypost-etc");
        start();
    }

    void start() {
        transport = new MinaTransport();
        dispatcher = new Dispatcher(transport, new Installation(etc), "1.0", () -> Set.of("broker"), settings);
        filters = new SienaFilters(Map.of());
        dispatcher.status().sources().add(filters);
        startAuth();
        startBroker();
        if (withQueues) {
            startStore();
            startQueues();
        }
        if (withOverlay) {
            startOverlay();
        }
        if (withMqtt) {
            mqtt = new Mqtt(dispatcher.gateways(), mqttStoreWrapper.apply(store), mqttSettings);
            dispatcher.extensions().actions.put(mqtt, Map.of("service.ranking", ActionHandler.BUILT_IN_RANKING));
            dispatcher.status().sources().add(mqtt);
        }
    }

    /** For a hub that is to be linked with others. */
    TestHub named(String name) {
        settings.put("name", name);
        withOverlay = true;
        return this;
    }

    String name() {
        return status().string("name");
    }

    void startOverlay() {
        overlay = new Overlay(dispatcher.otherHubs(), new Installation(etc), overlaySettings);
        overlay.setBroker(broker);
        overlay.setFilters(filters);
        if (withQueues) {
            overlay.setKeeper(queues);
        }
        dispatcher.extensions().actions.put(overlay, Map.of("service.ranking", ActionHandler.BUILT_IN_RANKING));
        dispatcher.status().sources().add(overlay);
    }

    void stopOverlay() {
        dispatcher.status().sources().remove(overlay);
        dispatcher.extensions().actions.remove(overlay);
        overlay.close();
    }

    void setForOverlay(String key, Object value) {
        overlaySettings.put(key, value);
        overlay.configure(overlaySettings);
    }

    /** Opening a store takes a moment, which the tests that have no queues are spared. */
    static TestHub withQueues() {
        TestHub hub = new TestHub();
        hub.withQueues = true;
        return hub;
    }

    static TestHub withMqtt() {
        TestHub hub = withQueues();
        hub.withMqtt = true;
        return hub;
    }

    void setForMqtt(String key, Object value) {
        mqttSettings.put(key, value);
        mqtt.configure(mqttSettings);
    }

    int mqttPort() {
        return Address.parse(((String) mqtt.figures().get("mqttListeners")).split(", ")[0])
                .port();
    }

    void restart() {
        stop();
        start();
    }

    StoreFolder storeFolder() {
        return StoreFolder.of(dataDirectory == null ? etc : dataDirectory, "waypost-data");
    }

    void startStore() {
        store = new RocksStore(storeFolder(), RESERVE_BYTES);
    }

    void startQueues() {
        queues = new QueueService(storeWrapper.apply(store), new Installation(etc), queueSettings);
        queues.setAuthorizer(auth);
        queues.setFilters(filters);
        queues.setOtherHubs(dispatcher.otherHubs());
        broker.setKeeper(queues);
        broker.setStore(store);
        dispatcher.extensions().events.add(queues);
        dispatcher.extensions().actions.put(queues, Map.of("service.ranking", ActionHandler.BUILT_IN_RANKING));
        dispatcher.extensions().add(queues);
        dispatcher.status().sources().add(queues);
    }

    void stopQueues() {
        dispatcher.status().sources().remove(queues);
        dispatcher.extensions().remove(queues);
        dispatcher.extensions().actions.remove(queues);
        dispatcher.extensions().events.remove(queues);
        broker.unsetKeeper(queues);
        broker.unsetStore(store);
        queues.close();
    }

    TestHub setForQueues(String key, Object value) {
        queueSettings.put(key, value);
        queues.configure(queueSettings);
        return this;
    }

    /** Returns whether the shutdown finished. */
    boolean stop() {
        if (withMqtt) {
            mqtt.close();
        }
        if (withOverlay) {
            stopOverlay();
        }
        boolean finished = dispatcher.stop();
        if (withQueues) {
            stopQueues();
            store.close();
        }
        auth.close();
        transport.close();
        return finished;
    }

    void startAuth() {
        auth = new Auth(new Installation(etc), Map.of("hashIterations", 1000));
        dispatcher.roster().setAuthorizer(auth);
        dispatcher.roster().setAuthenticator(auth.authenticator());
        dispatcher.status().sources().add(auth);
    }

    void stopAuth() {
        dispatcher.status().sources().remove(auth);
        dispatcher.roster().unsetAuthenticator(auth.authenticator());
        dispatcher.roster().unsetAuthorizer(auth);
        auth.close();
    }

    void startBroker() {
        broker = new TopicBroker(new Installation(etc), Map.of());
        broker.setEngine(filters);
        dispatcher.extensions().events.add(broker);
        dispatcher.extensions().actions.put(broker, Map.of("service.ranking", ActionHandler.BUILT_IN_RANKING));
        dispatcher.extensions().add(broker);
        dispatcher.status().sources().add(broker);
    }

    void stopBroker() {
        dispatcher.status().sources().remove(broker);
        dispatcher.extensions().remove(broker);
        dispatcher.extensions().actions.remove(broker);
        dispatcher.extensions().events.remove(broker);
        broker.close();
    }

    TestHub set(String key, Object value) {
        settings.put(key, value);
        dispatcher.configure(settings);
        return this;
    }

    ActionHandler provide(String action, int ranking, Code code) {
        Handler handler = new Handler(action, code);
        dispatcher.extensions().actions.put(handler, Map.of("service.ranking", ranking));
        return handler;
    }

    Message status() {
        return dispatcher.status().report();
    }

    List<String> problems() {
        return status().list("problems", String.class);
    }

    String address() {
        return status().list("listeners", String.class).get(0);
    }

    void addUser(String name, String... roles) {
        auth.accounts().addUsers(List.of(new Accounts.NewUser(name, PASSWORD, Set.of(roles))));
    }

    void addRule(String rule) {
        auth.accounts().addRule(Rule.parse(rule));
    }

    Connector administrator(String name) {
        return Waypost.client(name).login("admin", new Installation(etc).administratorPassword());
    }

    /** Connects as the administrator. */
    Hub connect(String name) {
        return connect(administrator(name));
    }

    Hub connect(Connector connector) {
        return own(connector.timeout(Duration.ofSeconds(20)).connect(address()));
    }

    Hub connectAs(String user) {
        return connect(Waypost.client(user).login(user, PASSWORD));
    }

    /** Connects a new user that has those roles, under a name. */
    Hub connectAs(String user, String name, String... roles) {
        addUser(user, roles);
        return connect(Waypost.client(name).login(user, PASSWORD));
    }

    /** What client-list says of the one client of that name. */
    Message connection(String name) {
        return connection(name, "");
    }

    /** A linked hub has two: its link, and its envoy, which is from "overlay". */
    Message connection(String name, String from) {
        List<Message> found = dispatcher.status().connections().stream()
                .map(Message::of)
                .filter(client -> client.string("name").equals(name)
                        && client.string("from").startsWith(from))
                .toList();
        assertThat(found).hasSize(1);
        return found.get(0);
    }

    Hub connectBundle(String symbolicName) {
        return own(new LocalHubs(dispatcher, symbolicName).connect(symbolicName, Message.EMPTY));
    }

    RawClient raw() throws IOException {
        return own(new RawClient(Address.parse(address())));
    }

    /** A raw client that has logged in as the administrator. */
    RawClient raw(String name) throws IOException {
        return raw().logIn(name, "admin", TextFiles.readSecret(new Installation(etc).administratorPassword()));
    }

    <T extends AutoCloseable> T own(T client) {
        clients.add(0, client);
        return client;
    }

    /** Every test also checks that the hub gives back all the memory that it used. */
    @Override
    public void afterEach(ExtensionContext context) throws Exception {
        try {
            for (AutoCloseable client : clients) {
                client.close();
            }
            await().untilAsserted(
                            () -> assertThat(status().integer("bufferedBytes")).isZero());
        } finally {
            stop();
            try (Stream<Path> files = Files.walk(etc)) {
                files.sorted(Comparator.reverseOrder())
                        .forEach(file -> file.toFile().delete());
            }
        }
    }
}
