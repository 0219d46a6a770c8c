package io.waypost.itests.karaf;

import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertFalse;
import static org.junit.Assert.assertThrows;
import static org.junit.Assert.assertTrue;
import static org.ops4j.pax.exam.OptionUtils.combine;
import static org.ops4j.pax.exam.karaf.options.KarafDistributionOption.editConfigurationFilePut;

import io.waypost.client.Hub;
import io.waypost.dispatcher.ActionCall;
import io.waypost.dispatcher.ActionHandler;
import io.waypost.harness.Distribution;
import io.waypost.message.Message;
import io.waypost.peer.PresenceChange;
import java.lang.management.ManagementFactory;
import java.lang.ref.WeakReference;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import javax.inject.Inject;
import javax.management.ObjectName;
import org.apache.karaf.shell.api.console.SessionFactory;
import org.apache.karaf.shell.support.CommandException;
import org.junit.Before;
import org.junit.Test;
import org.junit.runner.RunWith;
import org.ops4j.pax.exam.Configuration;
import org.ops4j.pax.exam.Option;
import org.ops4j.pax.exam.junit.PaxExam;
import org.ops4j.pax.exam.spi.reactors.ExamReactorStrategy;
import org.ops4j.pax.exam.spi.reactors.PerClass;
import org.osgi.framework.Bundle;
import org.osgi.framework.BundleContext;
import org.osgi.framework.FrameworkUtil;
import org.osgi.framework.ServiceRegistration;
import org.osgi.framework.wiring.BundleWiring;
import org.osgi.framework.wiring.FrameworkWiring;

@RunWith(PaxExam.class)
@ExamReactorStrategy(PerClass.class)
public class ExtensionsExamIT {

    private static final String STAGE = "etc/io.waypost.stage.cfg";

    @Inject
    BundleContext context;

    @Inject
    SessionFactory sessions;

    private Shell admin;
    private final List<WeakReference<ClassLoader>> loaders = new ArrayList<>();
    private final List<ProcessHandle> workers = new ArrayList<>();

    @Configuration
    public Option[] configuration() {
        return combine(
                Containers.options(Distribution.archive()),
                editConfigurationFilePut(STAGE, "profile.echo.command", "bin/waypost"),
                editConfigurationFilePut(STAGE, "profile.echo.arguments", "listen --echo"),
                editConfigurationFilePut(STAGE, "profile.echo.role", "device"),
                editConfigurationFilePut(
                        STAGE, "profile.echo.environment.WAYPOST_JAVA_OPTS", "-XX:TieredStopAtLevel=1"),
                editConfigurationFilePut("etc/com.example.quota.cfg", "maxBytes", "100"));
    }

    @Before
    public void awaitHub() throws Exception {
        admin = new Shell(sessions, "admin");
        admin.run("waypost:status --wait");
    }

    @Test
    public void extensionsComeAndGoUnderTrafficAndLeaveNothing() throws Exception {
        Bundle shipped = Clients.bundle(context, "io.waypost.stage");
        String example = Path.of(
                        System.getProperty("waypost.root"),
                        "examples/quota-extension/target/quota-extension-1.0.0-SNAPSHOT.jar")
                .toUri()
                .toString();
        List<String> locations = List.of(example, shipped.getLocation());
        remove(List.of(shipped));
        Set<String> threadsBefore;
        List<String> departures = new CopyOnWriteArrayList<>();
        try (Traffic traffic = new Traffic();
                Hub client = Clients.remote("operator")) {
            client.peers()
                    .watch(changes -> changes.stream()
                            .filter(change -> change.kind() == PresenceChange.Kind.LEFT)
                            .forEach(change -> departures.add(change.peer().user())));

            cycle(locations, client);
            // Not earlier, since the hub starts some of its own threads when it first needs them.
            threadsBefore = lastingThreads();
            for (int round = 1; round < 20; round++) {
                cycle(locations, client);
            }

            assertEquals(List.of(), traffic.finish());
            Clients.awaitThat("every worker's leaving", () -> departures.size() >= 40);
            assertEquals(Collections.nCopies(40, "stage:echo"), departures);
            Clients.awaitThat("the collection of every class loader", () -> {
                System.gc();
                return loaders.stream().allMatch(loader -> loader.get() == null);
            });
        }
        Set<String> added = lastingThreads();
        added.removeAll(threadsBefore);
        Clients.awaitThat("the end of " + added, () -> Collections.disjoint(added, lastingThreads()));
    }

    private void cycle(List<String> locations, Hub client) throws Exception {
        List<Bundle> bundles = new ArrayList<>();
        for (String location : locations) {
            bundles.add(context.installBundle(location));
            bundles.getLast().start();
        }
        use(bundles, client);
        for (Bundle bundle : bundles) {
            bundle.update();
        }
        assertFalse(workers.stream().anyMatch(ProcessHandle::isAlive));
        use(bundles, client);
        remove(bundles);
        assertFalse(workers.stream().anyMatch(ProcessHandle::isAlive));
        assertFalse(client.action("identify").request(Message.EMPTY).join().has("quotaBytes"));
    }

    private void use(List<Bundle> bundles, Hub client) throws Exception {
        Message worker = client.action("stage-start")
                .request(Message.of("profile", "echo"))
                .join()
                .groups("started")
                .get(0);
        workers.add(ProcessHandle.of(worker.integer("pid")).orElseThrow());
        assertEquals(
                "hi",
                client.peer(worker.string("address"))
                        .request(Message.ofText("hi"))
                        .join()
                        .text());
        assertEquals(
                100, client.action("identify").request(Message.EMPTY).join().integer("quotaBytes"));
        assertTrue(assertThrows(
                        CompletionException.class,
                        client.publishConfirmed("large", Message.ofBody(new byte[101]))::join)
                .getMessage()
                .contains("at most 100 bytes"));
        assertEquals("At most 100 bytes; 1 refused.", admin.run("quota:show").strip());
        for (Bundle bundle : bundles) {
            loaders.add(new WeakReference<>(bundle.adapt(BundleWiring.class).getClassLoader()));
        }
    }

    private void remove(List<Bundle> bundles) throws Exception {
        for (Bundle bundle : bundles) {
            bundle.uninstall();
        }
        CountDownLatch refreshed = new CountDownLatch(1);
        context.getBundle(0).adapt(FrameworkWiring.class).refreshBundles(bundles, event -> refreshed.countDown());
        assertTrue(refreshed.await(1, TimeUnit.MINUTES));
    }

    /** All but those of pools that other bundles own, which end by themselves once they are idle. */
    private static Set<String> lastingThreads() {
        return Thread.getAllStackTraces().keySet().stream()
                .filter(thread -> thread.getName().startsWith("waypost-"))
                .filter(thread -> !thread.getName().matches("waypost-(handler|handshake|client|pipe|io|login)-.*"))
                .map(thread -> thread.getName() + "#" + thread.threadId())
                .collect(Collectors.toCollection(HashSet::new));
    }

    @Test
    public void theHubWorksAgainAfterAnyOfItsOwnBundlesIsUpdated() throws Exception {
        for (String name : List.of("dispatcher", "auth", "client", "multicast")) {
            Clients.bundle(context, "io.waypost." + name).update();

            awaitReadyAfter(name);
            assertTrue(admin.run("waypost:user-list").contains("admin"));
            assertTrue(admin.run("waypost:action hello").contains("listeners"));
        }
    }

    /** The container's folder is gone by the time anyone reads of a failure. */
    private void awaitReadyAfter(String updated) throws Exception {
        try {
            admin.run("waypost:status --wait --timeout 30");
        } catch (CommandException e) {
            throw new AssertionError(
                    "After the update of %s: %s%n%s".formatted(updated, e.getMessage(), admin.run("log:display -n 30")),
                    e);
        }
    }

    @Test
    public void aWrapperIsAnOrdinaryServiceAndTheShellAndJmxShowTheHub() throws Exception {
        ActionHandler wrapper = new ActionHandler() {
            @Override
            public Set<String> actions() {
                return Set.of("subscription-list");
            }

            @Override
            public CompletableFuture<Message> handle(ActionCall call) {
                return call.next()
                        .thenApply(list -> Message.ofText(
                                "wrapped " + list.groups("subscriptions").size()));
            }
        };
        ServiceRegistration<?> registration = context.registerService(ActionHandler.class, wrapper, null);
        try (Hub remote = Clients.remote("boiler")) {
            remote.listen(letter -> letter.reply(letter.message()));

            assertEquals("wrapped 0\n", admin.run("waypost:action subscription-list"));
            assertEquals("007\n", admin.run("waypost:request boiler 007"));
            assertTrue(admin.run("waypost:who").contains(remote.address().orElseThrow()));
            assertTrue(admin.run("waypost:listen pump --timeout 0.1").startsWith("listening as pump at @"));
            assertEquals(
                    true,
                    ManagementFactory.getPlatformMBeanServer()
                            .getAttribute(new ObjectName("io.waypost:type=Hub"), "Ready"));

            registration.setProperties(FrameworkUtil.asDictionary(Map.of("service.ranking", -2000)));
            assertTrue(admin.run("waypost:action subscription-list").contains("subscriptions"));
        } finally {
            registration.unregister();
        }
    }
}
