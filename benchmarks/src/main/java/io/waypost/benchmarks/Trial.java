package io.waypost.benchmarks;

import java.time.Duration;

/** One measurement of one system, in a JVM of its own so that neither client inherits the other's compiled code or heap. */
public final class Trial {

    static final String USER = "bench";

    private Trial() {}

    /** Takes the address, the scenario's name and the milliseconds to measure for, and prints the figure. */
    public static void main(String[] arguments) throws Exception {
        Target system = new Target(arguments[0], System.getenv("WAYPOST_PASSWORD"));
        Scenario scenario = Scenario.named(arguments[1]);
        Duration duration = Duration.ofMillis(Long.parseLong(arguments[2]));
        System.out.println(scenario.measurement().take(system, duration));
    }
}
