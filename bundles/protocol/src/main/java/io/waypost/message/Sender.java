package io.waypost.message;

import io.waypost.bytes.ByteReader;
import io.waypost.bytes.ByteWriter;

/**
 * Who sent a message, as the hub knows it.
 *
 * @param hub the name of the hub that took the message in
 * @param user the user that the sender logged in as
 * @param name the name that the sender goes by
 * @param address the sender's connection, which can be sent to while it lasts
 */
public record Sender(String hub, String user, String name, String address) {

    public static Sender read(ByteReader in) {
        return new Sender(in.readText(), in.readText(), in.readText(), in.readText());
    }

    public void writeTo(ByteWriter out) {
        out.writeText(hub).writeText(user).writeText(name).writeText(address);
    }
}
