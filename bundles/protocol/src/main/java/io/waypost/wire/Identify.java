package io.waypost.wire;

import io.waypost.ErrorCode;
import io.waypost.bytes.ByteReader;
import io.waypost.bytes.ByteWriter;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.Signature;
import java.util.Arrays;
import javax.crypto.Cipher;

/**
 * The hub's first frame as a client sees it, with its signature checked.
 *
 * <pre>
 * IDENTIFY = "WAYP"  version:varint  lastingKey:bytes  freshKey:bytes  nonce:bytes  signature:bytes
 * IDENTITY = version:varint  clientKey:bytes  sealed message
 * </pre>
 */
public final class Identify {

    /** The IDENTITY frame, and the proof that the hub's welcome must carry. */
    @SuppressWarnings("ArrayRecordComponent") // Answers are never compared.
    public record Answer(byte[] frame, String proof, DatagramSeal datagrams) {}

    public static final int VERSION = 1;

    static final int MAGIC = 0x57415950;

    private final HubKey hubKey;
    private final byte[] freshKey;
    private final byte[] signed;

    private Identify(HubKey hubKey, byte[] freshKey, byte[] signed) {
        this.hubKey = hubKey;
        this.freshKey = freshKey;
        this.signed = signed;
    }

    public static Identify read(ByteReader frame) {
        int start = frame.position();
        if (frame.readInt() != MAGIC) {
            throw ErrorCode.PROTOCOL.because("The other end is not a Waypost hub.");
        }
        frame.readVarint(); // The hub's newest version; it still speaks this one, or refuses with a reason.
        try {
            HubKey hubKey = HubKey.decode(frame.readSized());
            byte[] freshKey = frame.readSized();
            frame.skipSized();
            byte[] signed = Arrays.copyOfRange(frame.array(), start, frame.position());
            Signature signature = Signature.getInstance(HubKey.ALGORITHM);
            signature.initVerify(hubKey.key());
            signature.update(signed);
            if (!signature.verify(frame.readSized())) {
                throw ErrorCode.UNVERIFIED.because("The hub's greeting is not signed by the key that it shows.");
            }
            return new Identify(hubKey, freshKey, signed);
        } catch (GeneralSecurityException e) {
            throw ErrorCode.UNVERIFIED.because("The hub's greeting holds a malformed key or signature.", e);
        }
    }

    /** The key that signed this greeting. Whether it is the right hub's is for the caller to decide. */
    public HubKey hubKey() {
        return hubKey;
    }

    /** Makes the IDENTITY frame, which only the holder of this greeting's fresh key can open. */
    public Answer answer(Identity identity) {
        try {
            KeyPair own = Seal.freshKeys();
            byte[] ownKey = own.getPublic().getEncoded();
            ByteWriter plain = new ByteWriter();
            identity.toMessage().writeTo(plain);
            Seal seal = new Seal(own.getPrivate(), freshKey, signed, ownKey);
            byte[] sealed = seal.cipher(Cipher.ENCRYPT_MODE).doFinal(plain.toArray());
            return new Answer(
                    Frames.frame(
                            Frames.IDENTITY,
                            out -> out.writeVarint(VERSION).writeSized(ownKey).write(sealed)),
                    seal.proof(),
                    seal.datagrams(false));
        } catch (GeneralSecurityException e) {
            throw ErrorCode.UNVERIFIED.because("The hub's greeting holds an unusable key.", e);
        }
    }
}
