package io.waypost.mqtt.internal.session;

import io.waypost.bytes.ByteReader;
import io.waypost.bytes.ByteWriter;
import io.waypost.dispatcher.access.Principal;
import io.waypost.message.Envelope;
import io.waypost.message.Message;
import io.waypost.mqtt.internal.packet.Messages;
import java.util.Map;
import java.util.concurrent.CompletableFuture;

/**
 * What is published for a client that is lost, under its name and rules.
 *
 * @param expirySeconds counted from the publication, or -1 for none
 */
public record Will(
        Principal principal, String name, String topic, Message message, long delaySeconds, long expirySeconds) {

    static Will of(Message stored) {
        return new Will(
                Principal.of(stored.group("principal")),
                stored.string("name"),
                stored.string("topic"),
                Message.readChecked(ByteReader.of(stored.bytes("message")), null),
                stored.integer("delaySeconds"),
                stored.integer("expirySeconds"));
    }

    Map<String, Object> toGroup() {
        ByteWriter encoded = new ByteWriter();
        message.writeTo(encoded);
        return Map.of(
                "principal", principal.toMessage().attributes(),
                "name", name,
                "topic", topic,
                "message", encoded.toArray(),
                "delaySeconds", delaySeconds,
                "expirySeconds", expirySeconds);
    }

    CompletableFuture<Integer> publish(HubCalls calls) {
        Message.Builder timed = Messages.expiring(message.toBuilder(), expirySeconds);
        message.extension(Envelope.USER_PROPERTIES)
                .ifPresent(bytes -> timed.extension(Envelope.USER_PROPERTIES, bytes));
        return calls.request(
                HubCalls.typeFor(topic),
                out -> timed.build().writeTo(HubCalls.writeDestination(out, topic, expirySeconds)));
    }
}
