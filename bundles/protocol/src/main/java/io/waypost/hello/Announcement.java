package io.waypost.hello;

import io.waypost.message.Message;
import io.waypost.transport.Address;
import java.util.List;

/** What a hub says of itself to whoever listens. Anyone can send one, so it is a hint and earns no trust. */
public record Announcement(String name, String version, List<Address> listeners) {

    public static Announcement of(Message message) {
        return new Announcement(
                message.string("name"),
                message.string("version"),
                message.list("listeners", String.class).stream()
                        .map(Address::parse)
                        .toList());
    }

    public Message toMessage() {
        return Message.builder()
                .attribute("name", name)
                .attribute("version", version)
                .attribute(
                        "listeners", listeners.stream().map(Address::toString).toList())
                .build();
    }
}
