package io.waypost.itests;

import static io.waypost.itests.Recorder.failureOf;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.waypost.ErrorCode;
import io.waypost.WaypostException;
import io.waypost.auth.Accounts;
import io.waypost.client.Hub;
import io.waypost.client.Waypost;
import io.waypost.dispatcher.access.Operation;
import io.waypost.message.Message;
import io.waypost.topic.TopicPattern;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class PermissionsTest {

    @RegisterExtension
    final TestHub hub = new TestHub();

    private static boolean mayPublish(Hub client, String topic) {
        return client.publishConfirmed(topic, Message.EMPTY)
                .handle((count, failure) -> {
                    assertThat(failure == null || ((WaypostException) failure).code() == ErrorCode.DENIED)
                            .isTrue();
                    return failure == null;
                })
                .join();
    }

    @Test
    void aUserWithNoRoleMayDoNothing() {
        hub.addUser("new");
        Hub client = hub.connectAs("new");

        assertThat(failureOf(client.publishConfirmed("a", Message.EMPTY)::join))
                .hasMessageStartingWith("User \"new\" may not publish to \"a\".");
        assertThatThrownBy(() -> Recorder.on(client, "#")).hasMessageContaining("may not subscribe");
        for (String action : List.of("status", "client-list", "subscription-list")) {
            assertThat(failureOf(client.action(action).request(Message.EMPTY)::join)
                            .code())
                    .isEqualTo(ErrorCode.DENIED);
        }
    }

    @Test
    void aDeviceKeepsToItsOwnTopicsEvenUnderAWildcard() {
        hub.addUser("d1", "device");
        Hub device = hub.connectAs("d1");
        Recorder recorder = Recorder.on(device, "#");
        Hub admin = hub.connect("admin");

        assertThat(admin.publishConfirmed("devices/d2/command", Message.EMPTY).join())
                .isZero();
        admin.publish("devices/d1/command", Message.EMPTY);

        assertThat(recorder.next().topic()).isEqualTo("devices/d1/command");
        assertThat(mayPublish(device, "devices/d1/celsius")).isTrue();
        assertThat(mayPublish(device, "devices/d2/celsius")).isFalse();
        assertThat(mayPublish(device, "devices/${user}/celsius")).isFalse();
    }

    @Test
    void aChangedRuleReachesLiveSubscriptionsAndDenyWins() {
        hub.addUser("app", "application", "contractor");
        Hub client = hub.connectAs("app");
        Recorder wide = Recorder.on(client, "#");
        Recorder narrow = Recorder.on(client, "payroll/+");
        Hub admin = hub.connect("admin");

        hub.addRule("deny contractor * payroll/#");
        assertThat(admin.publishConfirmed("payroll/may", Message.EMPTY).join()).isZero();
        admin.publish("news", Message.EMPTY);

        assertThat(wide.next().topic()).isEqualTo("news");
        assertThat(narrow.nextGap().code()).isEqualTo(ErrorCode.DENIED);
        assertThat(mayPublish(client, "payroll/may")).isFalse();

        hub.auth.accounts().revoke("app", "contractor");
        admin.publish("payroll/june", Message.EMPTY);
        assertThat(narrow.next().topic()).isEqualTo("payroll/june");
    }

    @Test
    void aRemovedUserOrChangedPasswordEndsItsSessions() {
        hub.addUser("ann", "monitor");
        hub.addUser("bob", "monitor");
        Recorder ann = Recorder.on(hub.connectAs("ann"), "a");
        Recorder bob = Recorder.on(hub.connectAs("bob"), "a");

        hub.auth.accounts().removeUser("ann");
        hub.auth.accounts().setPassword("bob", "another");

        assertThat(hub.connect("admin").publishConfirmed("a", Message.EMPTY).join())
                .isZero();
        assertThat(ann.nextGap().reason()).contains("no user \"ann\"");
        assertThat(bob.nextGap().reason()).contains("password of user \"bob\" has changed");
        assertThat(failureOf(() -> hub.connectAs("bob")).code()).isEqualTo(ErrorCode.LOGIN_FAILED);
        assertThat(hub.connect(Waypost.client("bob").login("bob", "another")).isConnected())
                .isTrue();
    }

    @Test
    void aBundleIsTrustedUnlessARuleSaysOtherwise() {
        hub.addRule("deny bundle:com.example.Plugin publish valve");

        assertThat(mayPublish(hub.connectBundle("com.example.other"), "valve")).isTrue();
        assertThat(mayPublish(hub.connectBundle("com.example.Plugin"), "valve")).isFalse();
    }

    @Test
    void saysWhichRuleDecides() {
        hub.addUser("d1", "device");
        hub.addRule("deny device publish devices/+/secret");
        Function<String, String> can = name -> {
            Accounts.Decision decision = hub.auth.accounts().decide("d1", Operation.PUBLISH, new TopicPattern(name));
            return decision.reach() + " " + decision.rules();
        };

        assertThat(can.apply("devices/d1/a")).isEqualTo("ALL [allow device publish devices/${user}/#]");
        assertThat(can.apply("devices/d1/secret")).isEqualTo("NONE [deny device publish devices/+/secret]");
        assertThat(can.apply("devices/d1/#")).startsWith("SOME");
        assertThat(can.apply("other")).isEqualTo("NONE []");
    }

    @Test
    void takesARulesFileAsPeopleSaveItAndKeepsTheLastGoodOne() throws IOException {
        hub.addUser("ann", "night");
        Hub ann = hub.connectAs("ann");
        Path file = hub.etc.resolve("waypost.rules");

        Files.writeString(file, "\uFEFF# Ours\r\n\r\n  Allow\tNight  PUBLISH\u00a0\"a b/${user}\" \r\n");
        await().until(() -> mayPublish(ann, "a b/ann"));
        hub.addRule("allow night publish c");
        assertThat(file).content(UTF_8).startsWith("# Ours\n").endsWith("allow night publish c\n");

        Files.writeString(file, "allow night publish #\ndeny night pubish d\n");
        await().until(() -> !hub.problems().isEmpty());
        assertThat(hub.problems().get(0)).contains("waypost.rules, line 2", "\"pubish\" is not an action");
        assertThat(mayPublish(ann, "c")).isTrue();
        assertThat(mayPublish(ann, "d")).isFalse();
        assertThatThrownBy(() -> hub.addRule("allow night publish e")).hasMessageContaining("line 2");
    }

    @Test
    void nothingPassesUncheckedWhileAuthRestarts() throws IOException {
        hub.addUser("app", "application");
        Hub client = hub.connectAs("app");
        Recorder recorder = Recorder.on(hub.connect("watcher"), "#");

        hub.stopAuth();
        Files.writeString(
                hub.etc.resolve("waypost.rules"), "deny application publish valve\n", StandardOpenOption.APPEND);
        CompletableFuture<Integer> nowDenied = client.publishConfirmed("valve", Message.EMPTY);
        CompletableFuture<Integer> stillAllowed = client.publishConfirmed("pump", Message.EMPTY);
        CompletableFuture<Hub> newcomer = CompletableFuture.supplyAsync(() -> hub.connectAs("app"));
        await().during(Duration.ofMillis(500))
                .until(() -> recorder.isEmpty() && !nowDenied.isDone() && !newcomer.isDone());
        hub.startAuth();

        assertThat(failureOf(nowDenied::join).code()).isEqualTo(ErrorCode.DENIED);
        assertThat(stillAllowed.join()).isEqualTo(1);
        assertThat(recorder.next().topic()).isEqualTo("pump");
        assertThat(newcomer.join().isConnected()).isTrue();
    }

    @Test
    void requestsAreRefusedIfAuthStaysAway() {
        hub.set("serviceWaitSeconds", 1);
        Hub client = hub.connect("client");
        Recorder recorder = Recorder.on(client, "#");

        hub.stopAuth();

        assertThatThrownBy(() -> Numbered.publish(client, "a", 50_000, 100))
                .hasMessageContaining("auth service is not running");
        assertThat(failureOf(() -> hub.connect("late")).code()).isEqualTo(ErrorCode.UNAVAILABLE);
        hub.startAuth();
        client.publish("first", Message.EMPTY);
        assertThat(recorder.next().topic()).isEqualTo("first");
    }
}
