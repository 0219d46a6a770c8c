package io.waypost.client;

import io.waypost.message.Message;
import io.waypost.message.Sender;
import java.time.Instant;

/** An entry of a mailbox. */
public record Mail(Message message) {

    /** Who told it, as the hub knows them. */
    public Sender sender() {
        return message.stamp().orElseThrow().sender();
    }

    public Instant time() {
        return message.stamp().orElseThrow().time();
    }
}
