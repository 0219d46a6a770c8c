package io.waypost.wire;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.waypost.bytes.ByteReader;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.MessageDigest;
import java.security.PrivateKey;
import java.security.spec.X509EncodedKeySpec;
import java.util.HexFormat;
import javax.crypto.Cipher;
import javax.crypto.KeyAgreement;
import javax.crypto.Mac;
import javax.crypto.spec.GCMParameterSpec;
import javax.crypto.spec.SecretKeySpec;

/** The secrets of one handshake: X25519, then HKDF-SHA-256 salted with the transcript. */
final class Seal {

    private static final String CURVE = "X25519";
    private static final String HMAC = "HmacSHA256";

    private final byte[] extracted;

    Seal(PrivateKey own, byte[] otherKey, byte[] greeting, byte[] clientKey) throws GeneralSecurityException {
        KeyAgreement agreement = KeyAgreement.getInstance(CURVE);
        agreement.init(own);
        agreement.doPhase(KeyFactory.getInstance(CURVE).generatePublic(new X509EncodedKeySpec(otherKey)), true);

        MessageDigest transcript = MessageDigest.getInstance("SHA-256");
        transcript.update(greeting);
        extracted = hmac(transcript.digest(clientKey), agreement.generateSecret());
    }

    static KeyPair freshKeys() throws GeneralSecurityException {
        return KeyPairGenerator.getInstance(CURVE).generateKeyPair();
    }

    /** Seals or opens the client's identity. */
    Cipher cipher(int mode) throws GeneralSecurityException {
        Cipher cipher = Cipher.getInstance("AES/GCM/NoPadding");
        // The key seals a single message, so a nonce of zeros is never repeated under it.
        cipher.init(
                mode, new SecretKeySpec(expand("waypost identity"), "AES"), new GCMParameterSpec(128, new byte[12]));
        return cipher;
    }

    /** What the hub shows in its welcome, which someone who only replays its greeting cannot. */
    String proof() throws GeneralSecurityException {
        return HexFormat.of().formatHex(expand("waypost welcome"));
    }

    /** For one end of a {@code udp} connection. */
    DatagramSeal datagrams(boolean isHub) throws GeneralSecurityException {
        byte[] hubs = expand("waypost datagrams from hub");
        byte[] clients = expand("waypost datagrams from client");
        return new DatagramSeal(
                ByteReader.longAt(expand("waypost datagram connection"), 0),
                isHub ? hubs : clients,
                isHub ? clients : hubs);
    }

    private byte[] expand(String purpose) throws GeneralSecurityException {
        return hmac(extracted, (purpose + '\1').getBytes(US_ASCII));
    }

    private static byte[] hmac(byte[] key, byte[] data) throws GeneralSecurityException {
        Mac mac = Mac.getInstance(HMAC);
        mac.init(new SecretKeySpec(key, HMAC));
        return mac.doFinal(data);
    }
}
