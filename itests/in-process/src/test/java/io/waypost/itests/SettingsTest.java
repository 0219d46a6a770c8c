package io.waypost.itests;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.waypost.dispatcher.config.ConfigFile;
import io.waypost.dispatcher.config.Settings;
import io.waypost.message.Message;
import io.waypost.wire.Installation;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class SettingsTest {

    @RegisterExtension
    final TestHub hub = new TestHub();

    @Test
    void aBadValueIsNamedAndTheLastGoodOneStays() {
        String address = hub.address();
        hub.set("maxMessageBytes", " 2048 ");

        hub.set("maxMessageBytes", "16MB").set("listeners", "localhost").set("maxMesageBytes", 1);

        assertThat(hub.problems())
                .satisfiesExactly(
                        problem -> assertThat(problem)
                                .contains("listeners: \"localhost\" is not an address", "Still using \"" + address),
                        problem -> assertThat(problem)
                                .contains("maxMessageBytes: \"16MB\" is not a whole number", "Still using \"2048\""),
                        problem -> assertThat(problem).contains("\"maxMesageBytes\" is not a setting"));
        assertThat(hub.connect("client").limits().bytes()).isEqualTo(2048);
    }

    @interface Sample {
        String colour() default "grey";
    }

    @Test
    void aKeyThatIsMistypedKeepsItsValueAndOneAsAnEditorSavesItCounts() {
        Settings<Sample> settings = new Settings<>(Sample.class, "sample", Map.of());

        // A byte order mark and a no-break space, as Karaf reads them.
        assertThat(settings.apply(Map.of("ï»¿colour", "Â\u00A0red")).colour()).isEqualTo("red");
        assertThat(settings.problems()).isEmpty();
        assertThat(settings.apply(Map.of("color", "red")).colour()).isEqualTo("red");
        assertThat(settings.problems()).singleElement().asString().contains("\"color\" is not a setting");
        assertThat(settings.apply(Map.of("ï»¿#", "A comment")).colour()).isEqualTo("grey");
        assertThat(settings.problems()).isEmpty();
    }

    @Test
    void aKeyThatIsGivenTwiceIsNamed() throws IOException {
        Path file = Files.writeString(hub.etc.resolve("sample.cfg"), "colour = red\n# colour = pink\ncolour = blue\n");

        assertThat(new ConfigFile("sample", file).problem().orElseThrow())
                .contains("sample.cfg gives \"colour\" twice");
    }

    @Test
    void aListenerBeyondLoopbackNeedsTlsOrTheOperatorsWord() {
        hub.set("listeners", hub.address() + ", ka:0.0.0.0:0");

        assertThat(hub.status().list("listeners", String.class)).hasSize(1);
        assertThat(hub.problems()).singleElement().asString().contains("needs TLS", "plaintext=true");
    }

    @Test
    void aTakenPortIsReportedAndOpenedOnceItIsFree() throws IOException {
        String first = hub.address();
        String second;
        try (ServerSocket squatter = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            second = "ka:127.0.0.1:" + squatter.getLocalPort();
            hub.set("listeners", second + "," + first);

            assertThat(hub.problems()).singleElement().asString().contains(second, "Address already in use");
            assertThat(hub.connect("client").isConnected()).isTrue();
        }

        await().until(() -> hub.problems().isEmpty());
        assertThat(hub.status().list("listeners", String.class)).containsExactlyInAnyOrder(first, second);
    }

    @Test
    void movingTheListenerDropsNoOneAndReportsThePickedPort() {
        Recorder recorder = Recorder.on(hub.connect("early"), "a");

        hub.set("listeners", "ka:127.0.0.1:0");
        hub.connect("late").publish("a", Message.ofText("no gap"));

        assertThat(recorder.nextText()).isEqualTo("no gap");
        assertThat(new Installation(hub.etc).addresses()).hasContent(hub.address());
    }
}
