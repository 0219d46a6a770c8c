package io.waypost.wire;

import io.waypost.ErrorCode;
import io.waypost.text.TextFiles;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.PublicKey;
import java.security.spec.X509EncodedKeySpec;
import java.util.Base64;

/** The public half of a hub's lasting Ed25519 key, by which clients know that hub without TLS. */
public record HubKey(PublicKey key) {

    public static final String ALGORITHM = "Ed25519";

    public static HubKey decode(byte[] encoded) throws GeneralSecurityException {
        return new HubKey(KeyFactory.getInstance(ALGORITHM).generatePublic(new X509EncodedKeySpec(encoded)));
    }

    /** Reads the Base64 text that {@code waypost:status} shows and {@code etc/waypost-hub.pub} holds. */
    public static HubKey parse(String text) {
        try {
            return decode(Base64.getDecoder().decode(text.strip()));
        } catch (GeneralSecurityException | IllegalArgumentException e) {
            throw ErrorCode.CONFIGURATION.because(
                    "That is not a hub's key. Copy it from the hub's etc/waypost-hub.pub.", e);
        }
    }

    public static HubKey read(Path file) {
        return parse(TextFiles.readSecret(file));
    }

    @Override
    public String toString() {
        return Base64.getEncoder().encodeToString(key.getEncoded());
    }
}
