package io.waypost.itests.karaf;

import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertFalse;
import static org.junit.Assert.assertThrows;
import static org.junit.Assert.assertTrue;

import io.waypost.ErrorCode;
import io.waypost.WaypostException;
import io.waypost.broker.RequestAuthorizer;
import io.waypost.client.Delivery;
import io.waypost.client.Gap;
import io.waypost.client.Hub;
import io.waypost.client.Listener;
import io.waypost.dispatcher.Verdict;
import io.waypost.harness.Distribution;
import io.waypost.message.Message;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeUnit;
import javax.inject.Inject;
import org.apache.karaf.shell.api.console.SessionFactory;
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
import org.osgi.framework.ServiceObjects;
import org.osgi.framework.ServiceRegistration;

@RunWith(PaxExam.class)
@ExamReactorStrategy(PerClass.class)
public class DistributionExamIT {

    @Inject
    BundleContext context;

    @Inject
    SessionFactory sessions;

    @Inject
    Hub hub;

    private Shell admin;

    @Configuration
    public Option[] configuration() {
        return Containers.options(Distribution.archive());
    }

    @Before
    public void awaitHub() throws Exception {
        admin = new Shell(sessions, "admin");
        admin.run("waypost:status --wait");
    }

    private Bundle bundle(String name) {
        return Clients.bundle(context, name);
    }

    @Test
    public void aRemoteClientAndABundleHearEachOther() throws Exception {
        Clients.exchangeMessages(context);
    }

    @Test
    public void aBundlesClientClosesWhenItsUserLetsGo() {
        ServiceObjects<Hub> hubs = context.getServiceObjects(context.getServiceReference(Hub.class));
        Hub own = hubs.getService();
        Clients.listen(own, "brief");
        assertEquals(1, (int) hub.publishConfirmed("brief", Message.EMPTY).join());

        hubs.ungetService(own);

        assertFalse(own.isConnected());
        assertEquals(
                ErrorCode.CLOSED,
                assertThrows(WaypostException.class, () -> own.publish("a", Message.EMPTY))
                        .code());
    }

    @Test
    public void aHookIsAnOrdinaryServiceAndOutlastsAnUpdateOfTheBroker() throws Exception {
        RequestAuthorizer hook =
                (client, request) -> client.name().equals("remote") ? Verdict.refuse("Not today.") : Verdict.accept();
        ServiceRegistration<?> registration = context.registerService(RequestAuthorizer.class, hook, null);
        bundle("io.waypost.broker").update();

        try (Hub remote = Clients.remote()) {
            assertEquals(
                    "Not today.",
                    assertThrows(WaypostException.class, () -> Clients.listen(remote, "a"))
                            .getMessage());
        } finally {
            registration.unregister();
        }
    }

    @Test
    public void nothingPassesUncheckedWhileTheAuthBundleRestarts() throws Exception {
        BlockingQueue<Delivery> heard = Clients.listen(hub, "restart/#");
        try (Hub remote = Clients.remote()) {
            bundle("io.waypost.auth").stop();
            Files.writeString(
                    Path.of(System.getProperty("karaf.etc"), "waypost.rules"),
                    "deny admin publish restart/denied\n",
                    StandardOpenOption.APPEND);
            CompletableFuture<Integer> denied = remote.publishConfirmed("restart/denied", Message.EMPTY);
            remote.publish("restart/allowed", Message.EMPTY);
            assertTrue(assertThrows(Exception.class, () -> admin.run("waypost:status"))
                    .getMessage()
                    .contains("waiting for: auth"));

            bundle("io.waypost.auth").start();

            assertEquals("restart/allowed", Clients.next(heard).topic());
            assertTrue(assertThrows(CompletionException.class, denied::join)
                    .getMessage()
                    .contains("may not publish"));
        }
    }

    @Test
    public void subscriptionsComeBackAfterTheBrokerBundleIsUpdated() throws Exception {
        CompletableFuture<Gap> gap = new CompletableFuture<>();
        try (Hub remote = Clients.remote()) {
            remote.subscribe("again", new Listener() {
                @Override
                public void onDelivery(Delivery delivery) {}

                @Override
                public void onGap(Gap reported) {
                    gap.complete(reported);
                }
            });
            Optional<String> address = remote.address();

            bundle("io.waypost.broker").update();

            assertEquals(ErrorCode.UNAVAILABLE, gap.get(60, TimeUnit.SECONDS).code());
            assertEquals(address, remote.address());
            assertEquals(1, (int) hub.publishConfirmed("again", Message.EMPTY).join());
        }
    }

    @Test
    public void theShellSubscribesAndPublishesTextAsTyped() throws Exception {
        BlockingQueue<Delivery> heard = Clients.listen(hub, "typed");

        for (String body : List.of("007", "1.50", "true", "null", "'a  b'")) {
            admin.run("waypost:pub typed " + body);
            assertEquals(body.replace("'", ""), Clients.next(heard).message().text());
        }
        admin.run("echo line | waypost:pub typed --lines");
        assertEquals("line", Clients.next(heard).message().text());
        assertTrue(assertThrows(Exception.class, () -> admin.run("waypost:pub typed --lines"))
                .getMessage()
                .contains("from a pipe"));
        assertEquals("subscribed\n", admin.run("waypost:sub typed --timeout 0.1"));
    }

    @Test
    public void onlyKarafsAdminMayChangeThingsOrSeeMessages() throws Exception {
        Shell viewer = new Shell(sessions, "viewer");

        assertTrue(viewer.run("waypost:status").contains("ready"));
        assertTrue(viewer.run("waypost:client-list").contains("ADDRESS"));
        for (String command : List.of(
                "pub a",
                "sub a --timeout 0",
                "listen a --timeout 0",
                "send a b",
                "action status",
                "client-disconnect a",
                "stage-start a",
                "stage-output a/1",
                "user-add eve --role admin",
                "rule-list",
                "tls-setup localhost")) {
            assertTrue(
                    command,
                    assertThrows(Exception.class, () -> viewer.run("waypost:" + command))
                            .getMessage()
                            .contains("Command not found"));
        }
    }
}
