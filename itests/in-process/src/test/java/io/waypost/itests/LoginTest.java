package io.waypost.itests;

import static io.waypost.itests.Recorder.failureOf;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.waypost.ErrorCode;
import io.waypost.WaypostException;
import io.waypost.client.Hub;
import io.waypost.client.Waypost;
import io.waypost.dispatcher.access.Principal;
import io.waypost.message.Message;
import io.waypost.message.MessageLimits;
import io.waypost.wire.Frames;
import io.waypost.wire.HubKey;
import io.waypost.wire.Installation;
import io.waypost.wire.Welcome;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.security.GeneralSecurityException;
import java.security.KeyPairGenerator;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import javax.security.auth.Subject;
import javax.security.auth.callback.Callback;
import javax.security.auth.callback.CallbackHandler;
import javax.security.auth.callback.PasswordCallback;
import javax.security.auth.callback.UnsupportedCallbackException;
import javax.security.auth.login.AppConfigurationEntry;
import javax.security.auth.login.FailedLoginException;
import javax.security.auth.login.LoginException;
import javax.security.auth.spi.LoginModule;
import org.apache.karaf.jaas.boot.principal.RolePrincipal;
import org.apache.karaf.jaas.config.JaasRealm;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

public class LoginTest {

    @RegisterExtension
    final TestHub hub = new TestHub();

    private final AtomicInteger checks = new AtomicInteger();

    /** A directory in which every user is a device with the password "right". */
    public static final class Directory implements LoginModule {

        private Subject subject;
        private CallbackHandler callbacks;

        @Override
        public void initialize(Subject who, CallbackHandler handler, Map<String, ?> state, Map<String, ?> options) {
            subject = who;
            callbacks = handler;
            ((AtomicInteger) options.get("checks")).incrementAndGet();
        }

        @Override
        public boolean login() throws LoginException {
            PasswordCallback password = new PasswordCallback("Password", false);
            try {
                callbacks.handle(new Callback[] {password});
            } catch (IOException | UnsupportedCallbackException e) {
                throw new LoginException(e.toString());
            }
            if (!new String(password.getPassword()).equals("right")) {
                throw new FailedLoginException();
            }
            return true;
        }

        @Override
        public boolean commit() {
            return subject.getPrincipals().add(new RolePrincipal("Device"));
        }

        @Override
        public boolean abort() {
            return true;
        }

        @Override
        public boolean logout() {
            return true;
        }
    }

    private void useDirectory() {
        hub.auth.otherRealms().add(new JaasRealm() {
            @Override
            public String getName() {
                return "directory";
            }

            @Override
            public int getRank() {
                return 0;
            }

            @Override
            public AppConfigurationEntry[] getEntries() {
                return new AppConfigurationEntry[] {
                    new AppConfigurationEntry(
                            Directory.class.getName(),
                            AppConfigurationEntry.LoginModuleControlFlag.REQUIRED,
                            Map.of("checks", checks))
                };
            }
        });
        hub.auth.configure(Map.of("realm", "directory"));
    }

    private CompletableFuture<Principal> attempt(String user, String password) {
        return hub.auth.authenticator().byPassword(user, password, InetAddress.getLoopbackAddress());
    }

    @Test
    void aWrongPasswordAndAnUnknownUserGetTheSameAnswer() {
        hub.addUser("ann");

        WaypostException wrong = failureOf(() -> hub.connect(Waypost.client("c").login("ann", "my-guess")));
        WaypostException unknown =
                failureOf(() -> hub.connect(Waypost.client("c").login("bob", "my-guess")));

        assertThat(wrong.code()).isEqualTo(ErrorCode.LOGIN_FAILED);
        assertThat(wrong).hasMessage(unknown.getMessage()).hasMessageNotContaining("my-guess");
    }

    @Test
    void keepsOnlySaltedHashesAndSecretsThatOnlyTheOwnerReads() throws IOException {
        hub.addUser("ann");
        hub.addUser("bob");

        List<String> hashes = Files.readAllLines(hub.etc.resolve("waypost.users")).stream()
                .filter(line -> line.matches("(ann|bob) .*"))
                .map(line -> line.substring(4))
                .toList();

        assertThat(hashes)
                .hasSize(2)
                .doesNotHaveDuplicates()
                .allMatch(hash -> hash.startsWith("pbkdf2-sha512:") && !hash.contains(TestHub.PASSWORD));
        for (String secret : List.of("waypost.users", "waypost-admin.password", "waypost-hub.key")) {
            assertThat(Files.getPosixFilePermissions(hub.etc.resolve(secret)))
                    .isEqualTo(PosixFilePermissions.fromString("rw-------"));
        }
    }

    @Test
    void anotherRealmGivesTheRolesAndAStormCostsItOneCheck() {
        useDirectory();

        List<Hub> storm = IntStream.range(0, 50)
                .mapToObj(number -> CompletableFuture.supplyAsync(
                        () -> hub.connect(Waypost.client("d1").login("d1", "right")), task -> new Thread(task).start()))
                .toList()
                .stream()
                .map(CompletableFuture::join)
                .toList();

        assertThat(checks).hasValue(1);
        assertThat(storm.get(0).publishConfirmed("devices/d1/a", Message.EMPTY).join())
                .isZero();
    }

    @ParameterizedTest
    @ValueSource(strings = {"#", "+", "d1/a"})
    void aNameFromAnotherRealmIsNeverReadAsAPattern(String user) {
        useDirectory();

        Hub client = hub.connect(Waypost.client("sly").login(user, "right"));

        assertThat(failureOf(client.publishConfirmed("devices/d1/a", Message.EMPTY)::join)
                        .code())
                .isEqualTo(ErrorCode.DENIED);
    }

    @Test
    void guessingIsSlowAndDelaysNoOneElse() {
        useDirectory();
        List<CompletableFuture<Principal>> guesses = IntStream.range(0, 500)
                .mapToObj(number -> attempt("victim", "guess " + number))
                .toList();

        assertThat(attempt("bystander", "right").join().user()).isEqualTo("bystander");

        assertThat(checks).as("checks so far, of 501 asked for").hasValueLessThan(9);
        assertThat(failureOf(guesses.get(0)::join).code()).isEqualTo(ErrorCode.LOGIN_FAILED);
        assertThat(failureOf(guesses.get(499)::join)).hasMessageContaining("Too many wrong passwords");
    }

    @Test
    void theAdministratorGetsInDuringAFloodOfGuessesAtItsName() {
        hub.connect("before").close();
        IntStream.range(0, 500).forEach(number -> attempt("admin", "guess " + number));

        assertThat(hub.connect("during").isConnected()).isTrue();
    }

    @Test
    void anonymousClientsAreAdmittedOnlyWhereAndWhileConfigured() {
        String address = hub.address();
        assertThatThrownBy(() -> hub.connect(Waypost.client("guest")))
                .hasMessageContaining("takes no anonymous clients");

        hub.set("listeners", address + ";anonymous=true");
        Hub guest = hub.connect(Waypost.client("guest"));
        assertThatThrownBy(() -> Recorder.on(guest, "public")).hasMessageContaining("User \"anonymous\" may not");
        hub.addRule("allow anonymous subscribe public");
        Recorder recorder = Recorder.on(guest, "public");

        hub.set("listeners", address);
        assertThat(recorder.nextGap().reason()).contains("no longer takes anonymous");
    }

    @Test
    void aPasswordGoesToNoHubWithAnotherKey() throws GeneralSecurityException {
        useDirectory();
        String otherKey = new HubKey(KeyPairGenerator.getInstance("Ed25519")
                        .generateKeyPair()
                        .getPublic())
                .toString();

        WaypostException failure = failureOf(
                () -> hub.connect(Waypost.client("c").login("d1", "right").hubKey(otherKey)));

        assertThat(failure.code()).isEqualTo(ErrorCode.UNVERIFIED);
        assertThat(checks).hasValue(0);
    }

    @Test
    void replayingTheHubsGreetingDoesNotPassForTheHub() throws Exception {
        byte[] payload = hub.raw().expect(Frames.IDENTIFY).readRest();
        try (ServerSocket impostor = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            CompletableFuture<Hub> connecting = CompletableFuture.supplyAsync(
                    () -> hub.administrator("c").connect("ka:127.0.0.1:" + impostor.getLocalPort()));
            try (Socket victim = impostor.accept()) {
                victim.getOutputStream().write(Frames.frame(Frames.IDENTIFY, out -> out.write(payload)));
                assertThat(victim.getInputStream().read()).isZero();
                victim.getOutputStream()
                        .write(new Welcome(
                                        "hub",
                                        "1",
                                        "c1",
                                        "admin",
                                        "0".repeat(64),
                                        Duration.ofSeconds(5),
                                        MessageLimits.WIDEST,
                                        1024,
                                        null)
                                .frame());

                assertThat(failureOf(connecting::join)).hasMessageContaining("without proving that it is the hub");
            }
        }
    }

    @Test
    void theAdministratorsFileGoesToNoUnverifiedHubEvenOnLoopback(@TempDir Path elsewhere) throws IOException {
        Path copy = Files.copy(
                new Installation(hub.etc).administratorPassword(), new Installation(elsewhere).administratorPassword());

        assertThatThrownBy(() -> hub.connect(Waypost.client("c").login("admin", copy)))
                .hasMessageContaining("no password was sent");
        assertThat(hub.connect(Waypost.client("c")
                                .login("admin", copy)
                                .hubKey(hub.status().string("key")))
                        .isConnected())
                .isTrue();
    }

    @Test
    void theHubKeepsItsKeyAndNameAcrossRestarts() {
        Message before = hub.status();

        hub.stop();
        hub.start();

        assertThat(hub.status().string("key")).isEqualTo(before.string("key"));
        assertThat(hub.status().string("name")).isEqualTo(before.string("name")).startsWith("hub-");
    }
}
