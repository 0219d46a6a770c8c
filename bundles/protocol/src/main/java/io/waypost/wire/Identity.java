package io.waypost.wire;

import io.waypost.ErrorCode;
import io.waypost.message.Message;
import io.waypost.message.MessageLimits;
import io.waypost.peer.Located;
import io.waypost.peer.PeerNames;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What a client says of itself.
 *
 * @param attributes shown to other clients
 * @param login absent for a client that is anonymous or logs in by its certificate
 * @param previous the proof of the connection that this client has lost, which the new one replaces
 */
public record Identity(
        String name,
        Message attributes,
        @Nullable Login login,
        @Nullable String previous) {

    /** Every watcher is sent these, and they have to fit in a frame before login. */
    private static final int MOST_ATTRIBUTE_BYTES = 1024;

    private static final MessageLimits ATTRIBUTE_LIMITS = new MessageLimits(MOST_ATTRIBUTE_BYTES, 1024, 32);

    /** A user and password. */
    public record Login(String user, String password) {
        @Override
        public String toString() {
            return user;
        }
    }

    public Identity {
        if (!name.matches("@" + Located.HUB_NAME)) {
            PeerNames.checkName(name);
        }
        if (attributes.size() > MOST_ATTRIBUTE_BYTES) {
            throw ErrorCode.LIMIT.because("A client's attributes may take %d bytes, and these take %d."
                    .formatted(MOST_ATTRIBUTE_BYTES, attributes.size()));
        }
        ATTRIBUTE_LIMITS.check(attributes);
    }

    public static Identity of(Message message) {
        return new Identity(
                message.string("name"),
                message.has("attributes") ? message.group("attributes") : Message.EMPTY,
                message.has("user") ? new Login(message.string("user"), message.string("password")) : null,
                message.has("previous") ? message.string("previous") : null);
    }

    /** What a hub says of itself when it dials another. */
    public static Identity ofHub(String hub, @Nullable Login login) {
        return new Identity(PeerNames.ADDRESS_MARK + hub, Message.EMPTY, login, null);
    }

    /** The name of the hub that this is, unless it is a client. */
    public Optional<String> hub() {
        return PeerNames.isAddress(name) ? Optional.of(name.substring(1)) : Optional.empty();
    }

    /** The same client, coming back in place of the connection with that proof. */
    public Identity after(@Nullable String proof) {
        return new Identity(name, attributes, login, proof);
    }

    public Message toMessage() {
        Message.Builder message =
                Message.builder().attribute("name", name).attribute("attributes", attributes.attributes());
        if (login != null) {
            message.attribute("user", login.user()).attribute("password", login.password());
        }
        if (previous != null) {
            message.attribute("previous", previous);
        }
        return message.build();
    }
}
