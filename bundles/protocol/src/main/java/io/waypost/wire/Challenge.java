package io.waypost.wire;

import io.waypost.ErrorCode;
import io.waypost.bytes.ByteReader;
import io.waypost.bytes.ByteWriter;
import io.waypost.message.Message;
import io.waypost.message.MessageLimits;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.PrivateKey;
import java.security.SecureRandom;
import java.security.Signature;
import javax.crypto.Cipher;
import org.jspecify.annotations.Nullable;

/** The hub's side of one handshake. Its fresh key serves one connection, so a recorded answer opens on no other. */
public final class Challenge {

    /** Who the client says it is, the proof for the welcome, and keys unless there has been no handshake. */
    public record Opened(
            Identity identity, String proof, @Nullable DatagramSeal datagrams) {}

    private static final SecureRandom RANDOM = new SecureRandom();

    private final PrivateKey freshKey;
    private final byte[] signed;
    private final byte[] signature;

    public Challenge(KeyPair lastingKeys) {
        try {
            KeyPair fresh = Seal.freshKeys();
            byte[] nonce = new byte[32];
            RANDOM.nextBytes(nonce);
            freshKey = fresh.getPrivate();
            signed = new ByteWriter()
                    .writeInt(Identify.MAGIC)
                    .writeVarint(Identify.VERSION)
                    .writeSized(lastingKeys.getPublic().getEncoded())
                    .writeSized(fresh.getPublic().getEncoded())
                    .writeSized(nonce)
                    .toArray();
            Signature signer = Signature.getInstance(HubKey.ALGORITHM);
            signer.initSign(lastingKeys.getPrivate());
            signer.update(signed);
            signature = signer.sign();
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("This JDK cannot use X25519 and Ed25519 keys.", e);
        }
    }

    /** The IDENTIFY frame. */
    public byte[] frame() {
        return Frames.frame(Frames.IDENTIFY, out -> out.write(signed).writeSized(signature));
    }

    /** Opens the payload of an IDENTITY frame. */
    public Opened open(ByteReader frame) {
        int version = frame.readVarint();
        if (version != Identify.VERSION) {
            throw ErrorCode.PROTOCOL.because("The client speaks protocol version %d, and this hub speaks %d."
                    .formatted(version, Identify.VERSION));
        }
        byte[] clientKey = frame.readSized();
        try {
            Seal seal = new Seal(freshKey, clientKey, signed, clientKey);
            byte[] plain = seal.cipher(Cipher.DECRYPT_MODE).doFinal(frame.readRest());
            return new Opened(
                    Identity.of(Message.read(ByteReader.of(plain), MessageLimits.WIDEST)),
                    seal.proof(),
                    seal.datagrams(true));
        } catch (GeneralSecurityException e) {
            throw ErrorCode.PROTOCOL.because("The identity is not sealed to this connection's key.", e);
        }
    }
}
