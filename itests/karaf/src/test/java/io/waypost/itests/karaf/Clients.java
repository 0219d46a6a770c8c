package io.waypost.itests.karaf;

import static java.util.Objects.requireNonNull;
import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertTrue;

import io.waypost.client.Delivery;
import io.waypost.client.Hub;
import io.waypost.client.Serializer;
import io.waypost.client.Waypost;
import io.waypost.message.Message;
import io.waypost.wire.Installation;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;
import org.osgi.framework.Bundle;
import org.osgi.framework.BundleContext;
import org.osgi.util.tracker.ServiceTracker;

/** Clients for a test inside the container. A test's own class names no Waypost type, since it loads before Waypost may. */
final class Clients {

    private Clients() {}

    static <T> T awaitService(BundleContext context, Class<T> type) throws InterruptedException {
        ServiceTracker<T, T> tracker = new ServiceTracker<>(context, type, null);
        tracker.open();
        return requireNonNull(tracker.waitForService(60_000), type.getName());
    }

    static Bundle bundle(BundleContext context, String name) {
        return Stream.of(context.getBundles())
                .filter(bundle -> name.equals(bundle.getSymbolicName()))
                .findFirst()
                .orElseThrow();
    }

    /** Awaitility is not a bundle of this container. */
    static void awaitThat(String what, BooleanSupplier condition) {
        long deadline = System.nanoTime() + Duration.ofMinutes(1).toNanos();
        while (!condition.getAsBoolean()) {
            assertTrue("Gave up waiting for " + what, System.nanoTime() - deadline < 0);
            LockSupport.parkNanos(Duration.ofMillis(50).toNanos());
        }
    }

    static Hub remote() throws IOException {
        return remote("remote");
    }

    static Hub remote(String name) throws IOException {
        Installation local = new Installation(Path.of(System.getProperty("karaf.etc")));
        return Waypost.client(name)
                .login("admin", local.administratorPassword())
                .connect(Files.readString(local.addresses()));
    }

    static BlockingQueue<Delivery> listen(Hub hub, String pattern) {
        BlockingQueue<Delivery> heard = new LinkedBlockingQueue<>();
        hub.subscribe(pattern, heard::add);
        return heard;
    }

    static Delivery next(BlockingQueue<Delivery> heard) throws InterruptedException {
        return requireNonNull(heard.poll(60, TimeUnit.SECONDS), "No message came.");
    }

    static void exchangeMessages(BundleContext context) throws Exception {
        Hub inside = awaitService(context, Hub.class);
        try (Hub outside = remote()) {
            BlockingQueue<Delivery> heardInside = listen(inside, "inward/#");
            BlockingQueue<Delivery> heardOutside = listen(outside, "outward/#");

            outside.publish("inward/a", Message.of("celsius", 31.5));
            inside.topic("outward/b", Serializer.json(List.class)).publish(List.of(1, 2));

            assertEquals(31.5, next(heardInside).message().number("celsius"), 0);
            Delivery outward = next(heardOutside);
            assertEquals("[1,2]", outward.message().text());
            assertEquals(
                    "bundle:" + context.getBundle().getSymbolicName(),
                    outward.sender().user());
        }
    }
}
