package io.waypost.wire;

import io.waypost.ErrorCode;
import io.waypost.message.Message;
import org.jspecify.annotations.Nullable;

/**
 * What a client says of itself.
 *
 * @param login absent for a client that is anonymous or logs in by its certificate
 * @param previous the proof of the connection that this client has lost, which the new one replaces
 */
public record Identity(
        String name, @Nullable Login login, @Nullable String previous) {

    private static final int LONGEST_NAME = 200;

    /** A user and password. */
    public record Login(String user, String password) {

        @Override
        public String toString() {
            return user;
        }
    }

    public Identity {
        if (name.isBlank() || name.length() > LONGEST_NAME) {
            throw ErrorCode.INVALID.because("A client's name must have 1 to %d characters.".formatted(LONGEST_NAME));
        }
    }

    public static Identity of(Message message) {
        return new Identity(
                message.string("name"),
                message.has("user") ? new Login(message.string("user"), message.string("password")) : null,
                message.has("previous") ? message.string("previous") : null);
    }

    public Message toMessage() {
        Message.Builder message = Message.builder().attribute("name", name);
        if (login != null) {
            message.attribute("user", login.user()).attribute("password", login.password());
        }
        if (previous != null) {
            message.attribute("previous", previous);
        }
        return message.build();
    }
}
