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
import io.waypost.client.internal.ClientHub;
import io.waypost.dispatcher.internal.Dispatcher;
import io.waypost.harness.Distribution;
import io.waypost.message.Message;
import io.waypost.mina.MinaTransport;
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
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/** The hub's real parts on a real socket, wired as Declarative Services would wire them. */
final class TestHub implements BeforeEachCallback, AfterEachCallback {

    static final String PASSWORD = "pässword";

    Path etc;
    Dispatcher dispatcher;
    Auth auth;
    TopicBroker broker;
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
        startAuth();
        startBroker();
    }

    void stop() {
        dispatcher.close();
        auth.close();
        transport.close();
    }

    void startAuth() {
        auth = new Auth(new Installation(etc), Map.of("hashIterations", 1000));
        dispatcher.roster().setAuthorizer(auth);
        dispatcher.roster().setAuthenticator(auth.authenticator());
        dispatcher.sources().add(auth);
    }

    void stopAuth() {
        dispatcher.sources().remove(auth);
        dispatcher.roster().unsetAuthenticator(auth.authenticator());
        dispatcher.roster().unsetAuthorizer(auth);
        auth.close();
    }

    void startBroker() {
        broker = new TopicBroker(Map.of());
        dispatcher.extensions().addListener(broker);
        dispatcher.extensions().addAction(broker);
        dispatcher.extensions().add(broker);
        dispatcher.sources().add(broker);
    }

    void stopBroker() {
        dispatcher.sources().remove(broker);
        dispatcher.extensions().remove(broker);
        dispatcher.extensions().removeAction(broker);
        dispatcher.extensions().removeListener(broker);
        broker.close();
    }

    TestHub set(String key, Object value) {
        settings.put(key, value);
        dispatcher.configure(settings);
        return this;
    }

    Message status() {
        return dispatcher.report();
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

    Hub connectBundle(String symbolicName) {
        return own(ClientHub.connectLocally(dispatcher, symbolicName));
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
