package io.waypost.itests.karaf;

import static java.nio.file.StandardOpenOption.APPEND;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.waypost.harness.Distribution;
import io.waypost.harness.Program;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.UUID;
import javax.management.ObjectName;
import javax.management.remote.JMXConnector;
import javax.management.remote.JMXConnectorFactory;
import javax.management.remote.JMXServiceURL;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Karaf's own role checks, which on Java 25 rest on what the distribution puts in {@code lib/boot}. */
class KarafRolesIT {

    private static final String PASSWORD = UUID.randomUUID().toString();
    private static final int JMX_PORT = Distribution.freePort();

    private static Distribution hub;

    @BeforeAll
    static void start(@TempDir Path home) throws IOException {
        hub = new Distribution(Distribution.archive(), home);
        hub.set("org.apache.karaf.management", "rmiRegistryPort", JMX_PORT);
        Files.writeString(
                hub.etc().resolve("users.properties"),
                "\nchief = %1$s,admin,manager,viewer,ssh\nguest = %1$s,viewer,ssh\n".formatted(PASSWORD),
                APPEND);
        hub.start();
    }

    @AfterAll
    static void stop() {
        hub.close();
    }

    private static String ssh(String user, String command) {
        return Program.run(hub.script("client", "-b", "-r", "60", "-d", "1", "-u", user, "-p", PASSWORD), command)
                .out();
    }

    private static void setPropertyOverJmx(String user) throws Exception {
        try (JMXConnector jmx = JMXConnectorFactory.connect(
                new JMXServiceURL("service:jmx:rmi:///jndi/rmi://127.0.0.1:%d/karaf-root".formatted(JMX_PORT)),
                Map.of(JMXConnector.CREDENTIALS, new String[] {user, PASSWORD}))) {
            assertThat(jmx.getMBeanServerConnection().getAttribute(new ObjectName("io.waypost:type=Hub"), "Ready"))
                    .isEqualTo(true);
            jmx.getMBeanServerConnection()
                    .invoke(
                            new ObjectName("org.apache.karaf:type=system,name=root"),
                            "setProperty",
                            new Object[] {"changedBy", user, false},
                            new String[] {String.class.getName(), String.class.getName(), "boolean"});
        }
    }

    @Test
    void eachShellActsForItsOwnUserOnEveryThreadOfAPipe() {
        assertThat(ssh("chief", "waypost:user-list | grep admin")).contains("admin");

        assertThat(ssh("guest", "jaas:whoami | grep -v Name")).contains("guest").doesNotContain("chief");
        assertThat(ssh("guest", "waypost:status | grep State")).contains("ready");
        assertThat(ssh("guest", "waypost:user-add eve")).contains("Command not found");
        ssh("guest", "waypost:user-add eve | grep eve");
        assertThat(ssh("chief", "waypost:user-list")).contains("admin").doesNotContain("eve");
    }

    @Test
    void jmxActsForItsCallerEvenAfterAnAdministratorHasRestartedIt() {
        ssh("chief", "bundle:restart -f org.apache.karaf.management.server");

        await().atMost(Duration.ofMinutes(1)).ignoreExceptions().untilAsserted(() -> setPropertyOverJmx("chief"));
        assertThatThrownBy(() -> setPropertyOverJmx("guest"))
                .isInstanceOf(SecurityException.class)
                .hasMessageContaining("Insufficient roles");
        assertThat(ssh("chief", "system:property changedBy")).contains("chief");
    }
}
