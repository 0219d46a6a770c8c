package io.waypost.itests;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assertions.assertAll;

import io.waypost.client.Hub;
import io.waypost.message.Message;
import io.waypost.wire.Names;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/** Several hubs in one JVM, linked over real sockets. Each has a user {@code link} with the role hub. */
final class Sites implements AfterEachCallback {

    private final List<TestHub> hubs = new ArrayList<>();
    private final List<Relay> relays = new ArrayList<>();

    TestHub start(String name) throws IOException {
        return start(new TestHub(), name);
    }

    TestHub startWithQueues(String name) throws IOException {
        return start(TestHub.withQueues(), name);
    }

    TestHub start(TestHub hub, String name) throws IOException {
        hub.named(name).beforeEach(null);
        hubs.add(hub);
        hub.addUser("link", "hub");
        return hub;
    }

    static Message ask(TestHub hub, String action, Map<String, Object> request) {
        try (Hub operator = hub.connectBundle("operator")) {
            return operator.action(action).request(Message.of(request)).join();
        }
    }

    /** Any further pairs of attributes and values replace the usual ones. */
    static Message connect(TestHub from, String name, String address, Object... more) {
        Map<String, Object> request =
                new HashMap<>(Map.of("hub", name, "address", address, "user", "link", "password", TestHub.PASSWORD));
        for (int i = 0; i < more.length; i += 2) {
            request.put((String) more[i], more[i + 1]);
        }
        return ask(from, Names.HUB_CONNECT, request);
    }

    static void link(TestHub from, TestHub to, Object... more) {
        assertThat(connect(from, to.name(), to.address(), more).bool("up")).isTrue();
        awaitUp(from, to);
    }

    /** Links two by a way that the test can freeze or cut. */
    Relay linkByRelay(TestHub from, TestHub to) throws IOException {
        Relay relay = new Relay(to.address());
        relays.add(relay);
        link(from, to, "address", relay.address());
        return relay;
    }

    static Message route(TestHub from, TestHub to) {
        String name = to.name();
        return ask(from, Names.HUB_ROUTES, Map.of()).groups("routes").stream()
                .filter(route -> route.string("hub").equals(name))
                .findFirst()
                .orElse(Message.of("state", "unknown", "wants", 0));
    }

    static void awaitState(TestHub from, TestHub to, String state) {
        await().untilAsserted(() -> assertThat(route(from, to).string("state")).isEqualTo(state));
    }

    static void awaitUp(TestHub one, TestHub other) {
        awaitState(one, other, "up");
        awaitState(other, one, "up");
    }

    /** Waits until the first knows of so many things that the second wants. */
    static void awaitWants(TestHub from, TestHub to, int count) {
        await().untilAsserted(() -> assertThat(route(from, to).integer("wants")).isEqualTo(count));
    }

    static List<Message> links(TestHub hub) {
        return ask(hub, Names.HUB_LINKS, Map.of()).groups("links");
    }

    @Override
    public void afterEach(ExtensionContext context) throws Exception {
        for (Relay relay : relays) {
            relay.close();
        }
        assertAll(hubs.stream().map(hub -> () -> hub.afterEach(context)));
    }
}
