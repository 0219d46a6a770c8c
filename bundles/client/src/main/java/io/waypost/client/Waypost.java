package io.waypost.client;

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

    /** The name is how operators and other clients see this one. It need not be unique. */
    public static Connector client(String name) {
        return new Connector(name);
    }
}
