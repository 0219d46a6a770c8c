package io.waypost.itests.karaf;

import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertThrows;
import static org.junit.Assert.assertTrue;

import io.waypost.harness.Program;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import javax.inject.Inject;
import javax.security.auth.callback.NameCallback;
import javax.security.auth.callback.PasswordCallback;
import javax.security.auth.login.LoginContext;
import javax.security.auth.login.LoginException;
import org.apache.karaf.shell.api.console.SessionFactory;
import org.junit.Test;
import org.junit.runner.RunWith;
import org.ops4j.pax.exam.Configuration;
import org.ops4j.pax.exam.Option;
import org.ops4j.pax.exam.spi.reactors.ExamReactorStrategy;
import org.ops4j.pax.exam.spi.reactors.PerClass;
import org.osgi.framework.Bundle;
import org.osgi.framework.BundleContext;
import org.osgi.framework.wiring.BundleWiring;

@RunWith(StockKaraf.class)
@ExamReactorStrategy(PerClass.class)
public class StockKarafExamIT {

    private static final List<String> KARAFS_OWN = List.of(
            "users.properties",
            "keys.properties",
            "org.apache.karaf.shell.cfg",
            "org.apache.karaf.management.cfg",
            "org.apache.karaf.jaas.cfg");

    @Inject
    BundleContext context;

    @Inject
    SessionFactory sessions;

    /** The {@code .kar} holds a Maven repository, which stands in for the one that a release is published to. */
    @Configuration
    public Option[] configuration() throws IOException {
        Path unpacked = Files.createDirectories(Path.of("target/kar"));
        String jar = Path.of(System.getProperty("java.home"), "bin", "jar").toString();
        Program.run(new ProcessBuilder(jar, "xf", Containers.kar().toString()).directory(unpacked.toFile()), "")
                .output();
        return Containers.options(StockKaraf.archive(), unpacked.resolve("repository"));
    }

    private static Path etc(String name) {
        return Path.of(System.getProperty("karaf.etc"), name);
    }

    /** The settings, and each running bundle's wiring, which a refresh would replace. */
    private Map<Object, Object> snapshot(List<Bundle> bundles) throws IOException {
        Map<Object, Object> state = new HashMap<>();
        for (String name : KARAFS_OWN) {
            state.put(name, Files.readString(etc(name)));
        }
        bundles.forEach(bundle -> state.put(bundle, List.of(bundle.getState(), bundle.adapt(BundleWiring.class))));
        return state;
    }

    @Test
    public void installsAsAFeatureAndLeavesKarafAsItWas() throws Exception {
        assertEquals(21, Runtime.version().feature());
        Shell shell = new Shell(sessions, "admin");
        List<Bundle> running = Stream.of(context.getBundles())
                .filter(bundle -> bundle.getState() == Bundle.ACTIVE)
                .toList();
        Map<Object, Object> before = snapshot(running);

        shell.run("feature:repo-add mvn:io.waypost/waypost-features/%s/xml/features"
                .formatted(System.getProperty("waypost.version")));
        shell.run("feature:install waypost");

        Clients.exchangeMessages(context);
        assertTrue(shell.run("waypost:status").contains("ready"));
        assertEquals(before, snapshot(running));
        char[] password =
                Files.readString(etc("waypost-admin.password")).strip().toCharArray();
        assertThrows(
                LoginException.class,
                () -> new LoginContext("karaf", callbacks -> {
                            ((NameCallback) callbacks[0]).setName("admin");
                            ((PasswordCallback) callbacks[1]).setPassword(password);
                        })
                        .login());
    }
}
