package io.waypost.wire;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.MessageDigest;
import java.security.PrivateKey;
import java.security.spec.X509EncodedKeySpec;
import javax.crypto.Cipher;
import javax.crypto.KeyAgreement;
import javax.crypto.Mac;
import javax.crypto.spec.GCMParameterSpec;
import javax.crypto.spec.SecretKeySpec;

/** Derives the AES-GCM key that protects a client's identity: X25519, then HKDF-SHA-256 salted with the transcript. */
final class Seal {

    private static final String CURVE = "X25519";
    private static final String HMAC = "HmacSHA256";
    private static final byte[] FIRST_BLOCK = "waypost identity\1".getBytes(US_ASCII);

    private Seal() {}

    static KeyPair freshKeys() throws GeneralSecurityException {
        return KeyPairGenerator.getInstance(CURVE).generateKeyPair();
    }

    static Cipher cipher(int mode, PrivateKey own, byte[] otherKey, byte[] greeting, byte[] clientKey)
            throws GeneralSecurityException {
        KeyAgreement agreement = KeyAgreement.getInstance(CURVE);
        agreement.init(own);
        agreement.doPhase(KeyFactory.getInstance(CURVE).generatePublic(new X509EncodedKeySpec(otherKey)), true);

        MessageDigest transcript = MessageDigest.getInstance("SHA-256");
        transcript.update(greeting);
        byte[] extracted = hmac(transcript.digest(clientKey), agreement.generateSecret());

        Cipher cipher = Cipher.getInstance("AES/GCM/NoPadding");
        // The key seals a single message, so a nonce of zeros is never repeated under it.
        cipher.init(
                mode, new SecretKeySpec(hmac(extracted, FIRST_BLOCK), "AES"), new GCMParameterSpec(128, new byte[12]));
        return cipher;
    }

    private static byte[] hmac(byte[] key, byte[] data) throws GeneralSecurityException {
        Mac mac = Mac.getInstance(HMAC);
        mac.init(new SecretKeySpec(key, HMAC));
        return mac.doFinal(data);
    }
}
