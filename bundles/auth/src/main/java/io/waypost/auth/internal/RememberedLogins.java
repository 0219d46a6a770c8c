package io.waypost.auth.internal;

import io.waypost.bytes.ByteWriter;
import io.waypost.dispatcher.access.Principal;
import java.security.GeneralSecurityException;
import java.security.SecureRandom;
import java.time.Duration;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.Map;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;
import org.jspecify.annotations.Nullable;

/**
 * The outcomes of recent password checks, so that a storm of reconnections, even with a stale password, costs one slow
 * hash. Passwords are known here only by a digest under a key that never leaves memory. Any thread may call it.
 */
final class RememberedLogins {

    private static final int MOST = 100_000;
    private static final String HMAC = "HmacSHA256";

    /** A null principal is a refusal. */
    record Outcome(@Nullable Principal principal, long expires) {}

    private final byte[] key = new byte[32];
    private final Map<String, Outcome> outcomes = new LinkedHashMap<>(16, 0.75f, true);

    RememberedLogins() {
        new SecureRandom().nextBytes(key);
    }

    /** The proof changes with the stored password, which makes every earlier digest useless. */
    String digest(String user, String password, String proof) {
        try {
            Mac mac = Mac.getInstance(HMAC);
            mac.init(new SecretKeySpec(key, HMAC));
            return HexFormat.of()
                    .formatHex(mac.doFinal(new ByteWriter()
                            .writeText(user)
                            .writeText(password)
                            .writeText(proof)
                            .toArray()));
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("This JDK has no HMAC.", e);
        }
    }

    synchronized @Nullable Outcome recall(String digest) {
        Outcome outcome = outcomes.get(digest);
        return outcome != null && System.nanoTime() - outcome.expires < 0 ? outcome : null;
    }

    synchronized void remember(String digest, @Nullable Principal principal, Duration lifetime) {
        outcomes.put(digest, new Outcome(principal, System.nanoTime() + lifetime.toNanos()));
        if (outcomes.size() > MOST) {
            outcomes.remove(outcomes.keySet().iterator().next());
        }
    }
}
