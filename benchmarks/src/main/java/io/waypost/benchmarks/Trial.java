package io.waypost.benchmarks;

import io.waypost.cli.internal.load.LoadClient;
import io.waypost.cli.internal.load.WaypostLoadClient;
import io.waypost.client.Waypost;
import java.time.Duration;
import java.util.function.Function;

/** One measurement of one system, in a JVM of its own so that neither client inherits the other's compiled code or heap. */
public final class Trial {

    static final String USER = "bench";

    private Trial() {}

    /** Takes the address, the scenario's name and the milliseconds to measure for, and prints the figure. */
    public static void main(String[] arguments) throws InterruptedException {
        String address = arguments[0];
        Scenario scenario = Scenario.named(arguments[1]);
        Duration duration = Duration.ofMillis(Long.parseLong(arguments[2]));
        Function<String, LoadClient> clients = address.startsWith("nats:")
                ? name -> NatsLoadClient.connect(address)
                : name -> new WaypostLoadClient(Waypost.client(name)
                        .login(USER, System.getenv("WAYPOST_PASSWORD"))
                        .connect(address));
        System.out.println(scenario.measurement().take(clients, duration));
    }
}
