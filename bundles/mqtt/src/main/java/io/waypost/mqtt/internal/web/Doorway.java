package io.waypost.mqtt.internal.web;

import io.waypost.transport.Connection;
import io.waypost.transport.Endpoint;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Lies between a socket and its MQTT endpoint. A client that starts with an HTTP request is given a WebSocket, and any other is
 * passed through. The endpoint is made at once, so that the hub's limits on logins hold for the handshake too.
 */
public final class Doorway implements Endpoint {

    private final Connection socket;
    private final Supplier<List<String>> allowedOrigins;
    private final Endpoint mqtt;

    private volatile @Nullable WebSocket webSocket;
    private boolean decided;

    public Doorway(Connection socket, Supplier<List<String>> allowedOrigins, Endpoint mqtt) {
        this.socket = socket;
        this.allowedOrigins = allowedOrigins;
        this.mqtt = mqtt;
    }

    @Override
    public void received(byte[] bytes, int from, int to) {
        if (!decided && from < to) {
            decided = true;
            webSocket = bytes[from] == 'G' ? new WebSocket(socket, mqtt, allowedOrigins.get()) : null;
        }
        next().received(bytes, from, to);
    }

    private Endpoint next() {
        WebSocket current = webSocket;
        return current == null ? mqtt : current;
    }

    @Override
    public int appetite() {
        return mqtt.appetite();
    }

    @Override
    public int outgoing(ByteBuffer[] views) {
        return next().outgoing(views);
    }

    @Override
    public void sent(int length) {
        next().sent(length);
    }

    @Override
    public void closed(@Nullable Throwable cause) {
        mqtt.closed(cause);
    }
}
