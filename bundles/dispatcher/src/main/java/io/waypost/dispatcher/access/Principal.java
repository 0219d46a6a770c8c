package io.waypost.dispatcher.access;

import io.waypost.message.Message;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Who a session acts for.
 *
 * @param roles those that came with the login; the authorizer may know of more
 * @param proof whatever the authenticator needs to tell later whether this login still holds
 */
public record Principal(String user, Kind kind, Set<String> roles, String proof) {

    public static final String ANONYMOUS = "anonymous";
    public static final String BUNDLE = "bundle";

    /** How the principal was established. */
    public enum Kind {
        PASSWORD,
        CERTIFICATE,
        ANONYMOUS,
        BUNDLE,
        /** An extension vouches for it, and it has no roles but those that it came with. */
        ISSUED,
        /** An account apart from any login, for which something goes on while it is away. */
        ACCOUNT,
        /** Another hub, which has not logged in here: this one has dialled it, or reaches it through others. */
        HUB
    }

    public Principal {
        roles = Set.copyOf(roles);
    }

    /** Reads what {@link #toMessage} writes. */
    public static Principal of(Message stored) {
        return new Principal(
                stored.string("user"),
                Kind.valueOf(stored.string("kind")),
                Set.copyOf(stored.list("roles", String.class)),
                stored.string("proof"));
    }

    public Message toMessage() {
        return Message.of(Map.of("user", user, "kind", kind.name(), "roles", roles, "proof", proof));
    }

    public static Principal anonymous() {
        return new Principal(ANONYMOUS, Kind.ANONYMOUS, Set.of(ANONYMOUS), "");
    }

    /** Who an operator means by a name: {@code anonymous}, {@code bundle:<symbolic name>}, or else an account. */
    public static Principal named(String user) {
        if (user.equals(ANONYMOUS)) {
            return anonymous();
        }
        return user.startsWith(BUNDLE + ":")
                ? bundle(user.substring(BUNDLE.length() + 1))
                : new Principal(user, Kind.ACCOUNT, Set.of(), "");
    }

    /** What a {@link LoginInterceptor} lets a client in as. */
    public static Principal issued(String user, Set<String> roles) {
        return new Principal(user, Kind.ISSUED, roles, "");
    }

    public static Principal hub(String name, Set<String> roles) {
        return new Principal("hub:" + name, Kind.HUB, roles, "");
    }

    /** A bundle has the role of all bundles, and one of its own. */
    public static Principal bundle(String symbolicName) {
        String user = BUNDLE + ":" + symbolicName;
        return new Principal(user, Kind.BUNDLE, Set.of(BUNDLE, user), "");
    }

    /** For one that a {@link Credential} for {@code KIND:NAME} let in, the name that came with it. */
    public Optional<String> credentialName() {
        return kind == Kind.ISSUED && !proof.isEmpty()
                ? Optional.of(user.substring(user.indexOf(':') + 1))
                : Optional.empty();
    }

    @Override
    public String toString() {
        return user;
    }
}
