package io.waypost.example;

import io.waypost.client.Delivery;
import io.waypost.client.Hub;
import io.waypost.client.Serializer;
import io.waypost.client.Waypost;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;

/**
 * Publishes a reading and prints it as it comes back. From the root of a checkout whose hub is running:
 *
 * <pre>
 * java -cp '.waypost/lib/waypost/*' examples/plain-java/src/main/java/io/waypost/example/Thermometer.java \
 *     ka:localhost:4144 admin .waypost/etc/waypost-admin.password
 * </pre>
 */
public final class Thermometer {

    public record Reading(String sensor, double celsius) {}

    private Thermometer() {}

    /** Takes the hub's address, a user, and the file with that user's password. */
    public static void main(String[] arguments) {
        Serializer<Reading> json = Serializer.json(Reading.class);
        CompletableFuture<Delivery> heard = new CompletableFuture<>();

        try (Hub hub = Waypost.client("thermometer")
                .login(arguments[1], Path.of(arguments[2]))
                .connect(arguments[0])) {
            hub.subscribe("plant/+/temperature", heard::complete);
            int receivers = hub.topic("plant/boiler/temperature", json)
                    .publishConfirmed(new Reading("boiler", 31.5))
                    .join();

            Delivery delivery = heard.join();
            System.out.printf(
                    "%s from %s on %s, to %d receiver(s)%n",
                    delivery.body(json), delivery.sender().user(), delivery.topic(), receivers);
        }
    }
}
