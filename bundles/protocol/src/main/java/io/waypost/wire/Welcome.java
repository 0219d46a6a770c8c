package io.waypost.wire;

import io.waypost.ErrorCode;
import io.waypost.message.Message;
import io.waypost.message.MessageLimits;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * The hub's answer to a client that it lets in.
 *
 * @param address what the hub calls this connection
 * @param proof shows that the hub could open the identity, and names this connection if the client comes back
 * @param previousEnd why the client's previous connection ended, if the hub shed it
 */
public record Welcome(
        String hub,
        String version,
        String address,
        String user,
        String proof,
        Duration heartbeat,
        MessageLimits limits,
        int maxTopicBytes,
        @Nullable String previousEnd) {

    /** A peer that is silent for this many heartbeats is dead. */
    public static final int MISSED_HEARTBEATS = 3;

    public static Welcome of(Message message) {
        return new Welcome(
                message.string("hub"),
                message.string("version"),
                message.string("address"),
                message.string("user"),
                message.string("proof"),
                Duration.ofMillis(message.integer("heartbeatMillis")),
                new MessageLimits(
                        (int) message.integer("maxMessageBytes"), (int) message.integer("maxAttributes"), (int)
                                message.integer("maxNesting")),
                (int) message.integer("maxTopicBytes"),
                message.has("previousEnd") ? message.string("previousEnd") : null);
    }

    public void checkProof(@Nullable String expected) {
        if (!proof.equals(expected)) {
            throw ErrorCode.UNVERIFIED.because("The other end said welcome without proving that it is the hub.");
        }
    }

    public byte[] frame() {
        Message.Builder message = Message.builder()
                .attribute("hub", hub)
                .attribute("version", version)
                .attribute("address", address)
                .attribute("user", user)
                .attribute("proof", proof)
                .attribute("heartbeatMillis", heartbeat.toMillis())
                .attribute("maxMessageBytes", limits.bytes())
                .attribute("maxAttributes", limits.attributes())
                .attribute("maxNesting", limits.nesting())
                .attribute("maxTopicBytes", maxTopicBytes);
        if (previousEnd != null) {
            message.attribute("previousEnd", previousEnd);
        }
        return Frames.frame(Frames.WELCOME, message.build()::writeTo);
    }
}
