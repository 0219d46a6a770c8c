package io.waypost.overlay.internal;

import io.waypost.ErrorCode;
import io.waypost.message.Message;
import io.waypost.peer.LinkCosts;
import io.waypost.peer.Located;
import io.waypost.text.Printable;
import io.waypost.transport.Address;
import io.waypost.transport.Pem;
import io.waypost.wire.HubKey;
import io.waypost.wire.Identity;
import io.waypost.wire.Trust;
import java.util.Map;

/**
 * A link that this hub dials, with all that it takes to dial it after a restart.
 *
 * @param authorities PEM text, or empty for the JDK's
 * @param hubKey the other hub's lasting key, or empty
 * @param role what the other hub may do here
 * @param plaintext whether it may go beyond loopback without TLS
 */
record LinkSpec(
        String hub,
        Address address,
        int cost,
        Identity.Login login,
        String authorities,
        String hubKey,
        String role,
        boolean plaintext) {

    static final String USUAL_ROLE = "hub";

    LinkSpec {
        Located.checkHub(hub);
        if (!role.matches("[\\p{L}\\p{N}_][\\p{L}\\p{M}\\p{N}_.-]{0,99}")) {
            throw ErrorCode.INVALID.because("%s cannot be a role. Use letters, digits, dots, dashes and underscores."
                    .formatted(Printable.quote(role)));
        }
        if (address.port() == 0) {
            throw ErrorCode.INVALID.because("A link cannot dial port 0.");
        }
    }

    /** Reads what {@link #toGroup} writes. */
    static LinkSpec of(Message group) {
        return new LinkSpec(
                group.string("hub"),
                Address.parse(group.string("address")),
                LinkCosts.check(group.integer("cost")),
                new Identity.Login(group.string("user"), group.string("password")),
                group.string("ca"),
                group.string("hubKey"),
                group.string("role"),
                group.bool("plaintext"));
    }

    Map<String, Object> toGroup() {
        return Map.of(
                "hub",
                hub,
                "address",
                address.toString(),
                "cost",
                cost,
                "user",
                login.user(),
                "password",
                login.password(),
                "ca",
                authorities,
                "hubKey",
                hubKey,
                "role",
                role,
                "plaintext",
                plaintext);
    }

    /** Looks the host up, which may block. Fails if the link would be open to anyone on the way. */
    Trust trust() {
        if (!plaintext && !Trust.isConfidential(address)) {
            throw ErrorCode.CONFIGURATION.because(
                    "Beyond loopback a link needs TLS, and %s has none. Run waypost:tls-setup on the other hub and dial its tls address, or give --plaintext and --hub-key."
                            .formatted(address));
        }
        return new Trust(
                hubKey.isEmpty() ? null : HubKey.parse(hubKey),
                address.isEncrypted()
                        ? Pem.contextTrusting(
                                null,
                                authorities.isEmpty() ? null : Pem.certificates(authorities, "The link's authority"))
                        : null,
                true);
    }

    @Override
    public String toString() {
        return "%s at %s".formatted(Printable.quote(hub), address);
    }
}
