package io.waypost.dispatcher.internal;

import io.waypost.WaypostException;
import io.waypost.text.TextFiles;
import io.waypost.transport.Pem;
import io.waypost.wire.HubKey;
import io.waypost.wire.Installation;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.util.HexFormat;
import java.util.List;

/**
 * The key pair that a hub makes at its first start and is known by from then on.
 *
 * @param problems why the pair is a stand-in for this run only, if it is
 */
record LastingKeys(KeyPair pair, List<String> problems) {

    static LastingKeys load(Installation installation) {
        Path file = installation.etc().resolve("waypost-hub.key");
        try {
            if (Files.notExists(file)) {
                KeyPair made = generate();
                TextFiles.writeSecret(
                        file,
                        new HubKey(made.getPublic()) + "\n"
                                + Pem.encode("PRIVATE KEY", made.getPrivate().getEncoded()));
            }
            HubKey key = HubKey.read(file);
            KeyPair pair = new KeyPair(key.key(), Pem.privateKey(file, key.key()));
            if (Files.notExists(installation.hubKey())
                    || !TextFiles.read(installation.hubKey()).strip().equals(key.toString())) {
                TextFiles.write(installation.hubKey(), key + "\n");
            }
            return new LastingKeys(pair, List.of());
        } catch (WaypostException e) {
            return new LastingKeys(
                    generate(),
                    List.of("The hub's key in %s is unusable, so clients cannot verify the hub. %s"
                            .formatted(file, e.getMessage())));
        }
    }

    private static KeyPair generate() {
        try {
            return KeyPairGenerator.getInstance(HubKey.ALGORITHM).generateKeyPair();
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("This JDK cannot make Ed25519 keys.", e);
        }
    }

    /** A name that is the hub's own for as long as the key is. */
    String defaultName() {
        byte[] key = pair.getPublic().getEncoded();
        return "hub-" + HexFormat.of().formatHex(key, key.length - 5, key.length);
    }
}
