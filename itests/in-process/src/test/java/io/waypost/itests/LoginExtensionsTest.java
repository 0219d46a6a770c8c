package io.waypost.itests;

import static io.waypost.itests.Recorder.failureOf;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.waypost.ErrorCode;
import io.waypost.WaypostException;
import io.waypost.client.Gap;
import io.waypost.client.Hub;
import io.waypost.client.Hubs;
import io.waypost.client.Waypost;
import io.waypost.client.internal.LocalHubs;
import io.waypost.dispatcher.access.Credential;
import io.waypost.dispatcher.access.LoginInterceptor;
import io.waypost.dispatcher.access.Principal;
import io.waypost.dispatcher.internal.session.SessionControl;
import io.waypost.message.Message;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LoginExtensionsTest {

    private static final InetSocketAddress DEVICE = new InetSocketAddress(InetAddress.getLoopbackAddress(), 5683);

    @RegisterExtension
    final TestHub hub = new TestHub();

    private void intercept(int ranking, LoginInterceptor interceptor) {
        hub.dispatcher.extensions().loginInterceptors.put(interceptor, Map.of("service.ranking", ranking));
    }

    private Hub logIn(String name, String user, String password) {
        return hub.connect(Waypost.client(name).login(user, password));
    }

    @Test
    void interceptorsRefuseVouchOrPassOnInTheOrderOfTheirRanking() {
        List<String> admitted = new CopyOnWriteArrayList<>();
        intercept(
                0,
                attempt -> attempt.password().equals(Optional.of("a token"))
                        ? CompletableFuture.completedFuture(Principal.issued("token:meter", Set.of("monitor")))
                        : attempt.next());
        intercept(1, attempt -> {
            if (attempt.name().equals("banned")) {
                throw ErrorCode.DENIED.because("Not under that name.");
            }
            return attempt.next().thenApply(principal -> {
                admitted.add(principal.user());
                return principal;
            });
        });

        Hub meter = logIn("meter", "anyone", "a token");
        hub.connect("usual");

        assertThat(failureOf(() -> Events.listening(meter))).hasMessageContaining("may not use the name");
        assertThat(failureOf(() -> meter.publishConfirmed("a", Message.EMPTY).join()))
                .hasMessageContaining("\"token:meter\" may not");
        assertThat(failureOf(() -> logIn("banned", "anyone", "a token"))).hasMessageEndingWith("Not under that name.");
        assertThat(failureOf(() -> logIn("other", "admin", "wrong")))
                .hasMessageEndingWith("The user or password is wrong.");
        assertThat(admitted).containsExactly("token:meter", "admin");
    }

    @ParameterizedTest
    @CsvSource({"throws,FAILED", "null,FAILED", "blocks,TIMEOUT", "never,TIMEOUT"})
    void anInterceptorThatFailsOrHangsRefusesThatLoginAlone(String fault, ErrorCode expected) {
        hub.set("handlerSeconds", 1);
        intercept(0, attempt -> switch (attempt.name()) {
            case "throws" -> throw new IOException("a secret");
            case "null" -> CompletableFuture.completedFuture(null);
            case "blocks" -> CompletableFuture.completedFuture(new CompletableFuture<Principal>().get());
            case "never" -> new CompletableFuture<>();
            default -> attempt.next();
        });

        WaypostException refusal = failureOf(() -> hub.connect(fault));

        assertThat(refusal.code()).isEqualTo(expected);
        assertThat(refusal).hasMessageNotContaining("secret");
        assertThat(hub.connect("usual").isConnected()).isTrue();
    }

    @Test
    void anIssuedCredentialHasItsRolesAndNameUntilItIsRevoked() {
        SessionControl sessions = hub.dispatcher.sessions();
        Credential credential = sessions.issue("stage:printer", Set.of("monitor"));
        Credential other = sessions.issue("stage:scanner", Set.of("admin"));
        Hub printer = logIn("printer/1", credential.user(), credential.password());
        Events letters = Events.listening(printer);
        Hub scanner = logIn("scanner", other.user(), other.password());

        assertThat(credential.opened(sessions.theOnly("printer/1"))).isTrue();
        assertThat(other.opened(sessions.theOnly("printer/1"))).isFalse();
        assertThat(failureOf(() -> printer.publishConfirmed("a", Message.EMPTY).join())
                        .code())
                .isEqualTo(ErrorCode.DENIED);
        assertThat(failureOf(() -> logIn("x", other.user(), credential.password()))
                        .code())
                .isEqualTo(ErrorCode.LOGIN_FAILED);
        assertThat(failureOf(() -> sessions.issue("admin", Set.of()))).hasMessageContaining("KIND:NAME");

        credential.close();
        assertThat(letters.next(Gap.class).reason()).contains("revoked");
        assertThat(failureOf(() -> logIn("x", credential.user(), credential.password()))
                        .code())
                .isEqualTo(ErrorCode.LOGIN_FAILED);
        scanner.flush();
        sessions.close();
        await().until(() -> sessions.all().isEmpty());
    }

    @Test
    void aBundleOpensSessionsForTheUsersOfAnotherProtocol() {
        hub.addUser("sensor", "device");
        LocalHubs gateway = hub.own(new LocalHubs(hub.dispatcher, "com.example.coap"));
        Function<String, Hubs.Guest> guest =
                password -> new Hubs.Guest("sensor", Message.of("rssi", -70), "sensor", password, "coap", DEVICE);
        Hub panel = hub.connect("panel");
        Recorder heard = Recorder.on(panel, "#");

        assertThat(failureOf(() -> gateway.connect(guest.apply("wrong"))).code())
                .isEqualTo(ErrorCode.LOGIN_FAILED);
        Hub sensor = gateway.connect(guest.apply(TestHub.PASSWORD));

        assertThat(failureOf(() ->
                                sensor.publishConfirmed("plant", Message.EMPTY).join())
                        .code())
                .isEqualTo(ErrorCode.DENIED);
        sensor.publish("devices/sensor/t", Message.EMPTY);
        assertThat(heard.next().sender().user()).isEqualTo("sensor");
        assertThat(hub.connection("sensor").string("from")).isEqualTo("coap:127.0.0.1:5683");
        assertThat(panel.peers().list("sensor").get(0).attributes()).isEqualTo(Message.of("rssi", -70));
        gateway.close();
        await().until(() -> panel.peers().list().isEmpty());
    }
}
