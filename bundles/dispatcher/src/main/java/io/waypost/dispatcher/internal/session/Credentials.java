package io.waypost.dispatcher.internal.session;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.waypost.ErrorCode;
import io.waypost.dispatcher.Session;
import io.waypost.dispatcher.Sessions;
import io.waypost.dispatcher.access.Credential;
import io.waypost.dispatcher.access.Principal;
import io.waypost.text.Printable;
import io.waypost.wire.Identity;
import java.security.MessageDigest;
import java.security.SecureRandom;
import java.util.HexFormat;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;

/** The logins that extensions have issued. Any thread may call it. */
final class Credentials {

    private static final SecureRandom RANDOM = new SecureRandom();
    private static final Pattern USER =
            Pattern.compile("(?!bundle:|hub:)[\\w.-]{1,30}:[\\p{L}\\p{N}_][\\p{L}\\p{N}_.-]{0,99}");

    /** By the part of the password that is no secret, so that the rest can be compared in constant time. */
    private final Map<String, Issued> byId = new ConcurrentHashMap<>();

    Credential issue(Sessions owner, String user, Set<String> roles) {
        if (!USER.matcher(user).matches()) {
            throw ErrorCode.INVALID.because(
                    "%s cannot be an issued user. Write KIND:NAME, with a kind other than bundle and hub."
                            .formatted(Printable.quote(user)));
        }
        String id = randomText(8);
        Issued issued =
                new Issued(owner, new Principal(user, Principal.Kind.ISSUED, roles, id), id + "." + randomText(16));
        byId.put(id, issued);
        return issued;
    }

    void revokeAll(Sessions owner) {
        byId.values().removeIf(issued -> issued.owner.equals(owner));
    }

    private static String randomText(int bytes) {
        byte[] bits = new byte[bytes];
        RANDOM.nextBytes(bits);
        return HexFormat.of().formatHex(bits);
    }

    Optional<Principal> check(Identity.Login login) {
        return Optional.ofNullable(byId.get(login.password().split("\\.", 2)[0]))
                .filter(issued -> issued.user().equals(login.user())
                        && MessageDigest.isEqual(login.password().getBytes(UTF_8), issued.password.getBytes(UTF_8)))
                .map(issued -> issued.principal);
    }

    /** A principal that an interceptor vouches for has no proof, and is not ours to revoke. */
    boolean isRevoked(Principal principal) {
        return principal.credentialName().isPresent() && !byId.containsKey(principal.proof());
    }

    private final class Issued implements Credential {

        private final Sessions owner;
        private final Principal principal;
        private final String password;

        Issued(Sessions owner, Principal principal, String password) {
            this.owner = owner;
            this.principal = principal;
            this.password = password;
        }

        @Override
        public String user() {
            return principal.user();
        }

        @Override
        public String password() {
            return password;
        }

        @Override
        public boolean opened(Session session) {
            return session.principal().proof().equals(principal.proof());
        }

        @Override
        public void close() {
            byId.remove(principal.proof());
        }
    }
}
