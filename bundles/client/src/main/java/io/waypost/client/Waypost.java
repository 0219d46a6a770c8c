package io.waypost.client;

import io.waypost.ErrorCode;
import io.waypost.wire.Environment;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/**
 * Where a program outside the container starts.
 *
 * <pre>{@code
 * try (Hub hub = Waypost.client("dashboard").login(user, password).connect("ka:localhost:4144")) {
 *     hub.subscribe("plant/+/temperature", delivery -> show(delivery.message().number("celsius")));
 *     hub.publish("plant/boiler/temperature", Message.of("celsius", 31.5));
 * }
 * }</pre>
 */
public final class Waypost {

    private Waypost() {}

    /**
     * Starts from the variables that the stage manager gives its workers: {@code WAYPOST_HUB}, {@code WAYPOST_USER},
     * {@code WAYPOST_PASSWORD}, and if set {@code WAYPOST_NAME}, {@code WAYPOST_HUB_KEY} and {@code WAYPOST_CA}. Call
     * {@code connect()} with no address.
     */
    public static Connector fromEnvironment() {
        List<String> addresses = List.of(required(Environment.HUB).split(","));
        String user = required(Environment.USER);
        Connector connector = new Connector(variable(Environment.NAME).orElse(user), addresses)
                .login(user, required(Environment.PASSWORD));
        variable(Environment.HUB_KEY).ifPresent(connector::hubKey);
        variable(Environment.AUTHORITY).map(Path::of).ifPresent(connector::trust);
        return connector;
    }

    private static Optional<String> variable(String name) {
        return Optional.ofNullable(System.getenv(name)).filter(value -> !value.isEmpty());
    }

    private static String required(String name) {
        return variable(name)
                .orElseThrow(() -> ErrorCode.CONFIGURATION.because(
                        "The variable %s is not set. The stage manager sets it for its workers.".formatted(name)));
    }

    /**
     * The name is how operators and other clients see this one. It need not be unique. One that no rule gives to the user
     * is shown as {@code USER/name}.
     */
    public static Connector client(String name) {
        return new Connector(name, List.of());
    }
}
