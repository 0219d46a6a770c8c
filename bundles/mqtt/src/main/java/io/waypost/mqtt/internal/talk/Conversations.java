package io.waypost.mqtt.internal.talk;

import io.waypost.dispatcher.gateway.Interpreter;
import io.waypost.dispatcher.gateway.Visit;
import io.waypost.mqtt.internal.MqttConfig;
import io.waypost.mqtt.internal.packet.Reason;
import io.waypost.mqtt.internal.session.Sessions;
import io.waypost.time.Threads;
import io.waypost.transport.Connection;
import io.waypost.transport.Endpoint;
import java.time.Duration;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.atomic.LongAdder;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Function;
import java.util.function.Supplier;

/** What all connections share. Any thread may call it. */
public final class Conversations {

    public final Sessions sessions;

    final Supplier<MqttConfig> config;
    final Buffers buffers = new Buffers();

    /** For the cores that the I/O threads leave. */
    final ExecutorService writers =
            Threads.bounded("mqtt-writer", Math.max(1, Runtime.getRuntime().availableProcessors() / 2));

    /** Messages that a client's rules, their expiry or its size limit kept from it. */
    final LongAdder denied = new LongAdder();

    final LongAdder expired = new LongAdder();
    final LongAdder tooLarge = new LongAdder();

    private final Set<Conversation> open = ConcurrentHashMap.newKeySet();

    public Conversations(Sessions sessions, Supplier<MqttConfig> config) {
        this.sessions = sessions;
        this.config = config;
    }

    public Endpoint begin(Connection socket, Function<Interpreter, Visit> door) {
        Conversation conversation = new Conversation(this, socket);
        open.add(conversation);
        conversation.wire.open(door);
        return conversation.wire;
    }

    void remove(Conversation conversation) {
        open.remove(conversation);
    }

    public Map<String, Object> figures() {
        return Map.of("mqttClients", open.size(), "mqttSessions", sessions.count());
    }

    public Map<String, Long> dropped() {
        return Map.of("mqtt_denied", denied.sum(), "mqtt_expired", expired.sum(), "mqtt_too_large", tooLarge.sum());
    }

    /** Tells every client, and waits a while for them to finish. */
    public void stop(Duration longest) {
        sessions.beginClose();
        open.forEach(each -> each.stop(Reason.SHUTTING_DOWN.because("The hub's MQTT service is stopping.")));
        long deadline = System.nanoTime() + longest.toNanos();
        while (!open.isEmpty() && System.nanoTime() - deadline < 0) {
            LockSupport.parkNanos(Duration.ofMillis(10).toNanos());
        }
        open.forEach(each -> each.wire.close());
        Threads.stop(writers);
        sessions.close();
    }
}
