package io.waypost.wire;

import io.waypost.bytes.ByteReader;
import io.waypost.bytes.ByteWriter;
import io.waypost.transport.Datagrams;
import java.net.InetSocketAddress;
import java.security.GeneralSecurityException;
import javax.crypto.Cipher;
import javax.crypto.spec.GCMParameterSpec;
import javax.crypto.spec.SecretKeySpec;
import org.jspecify.annotations.Nullable;

/**
 * Seals one end's datagrams and opens the other's, each direction under its own key from the handshake. A counter is the
 * nonce, and must rise, so a datagram opens once. Any thread may seal, and one may open.
 *
 * <pre>
 * datagram = connection:i64  counter:i64  sealed        AES-256-GCM, with the two numbers as associated data
 * </pre>
 */
public final class DatagramSeal {

    public static final int HEAD_BYTES = 2 * Long.BYTES;

    private static final int TAG_BYTES = 16;
    private static final int NONCE_BYTES = 12;

    private final long connection;
    private final SecretKeySpec ownKey;
    private final SecretKeySpec otherKey;
    private @Nullable Cipher sealing;
    private @Nullable Cipher opening;
    private long sent;
    private long highest;

    DatagramSeal(long connection, byte[] ownKey, byte[] otherKey) {
        this.connection = connection;
        this.ownKey = new SecretKeySpec(ownKey, "AES");
        this.otherKey = new SecretKeySpec(otherKey, "AES");
    }

    /** What each of its datagrams starts with. */
    public long connection() {
        return connection;
    }

    /** Sends under the lock, so that datagrams leave in the order of their counters. */
    public synchronized void send(ByteWriter plain, Datagrams socket, InetSocketAddress to) {
        byte[] datagram = new ByteWriter(HEAD_BYTES + plain.size() + TAG_BYTES)
                .writeLong(connection)
                .writeLong(++sent)
                .array();
        try {
            sealing = prepare(sealing, Cipher.ENCRYPT_MODE, ownKey, datagram);
            sealing.doFinal(plain.array(), 0, plain.size(), datagram, HEAD_BYTES);
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("This JDK cannot use AES-GCM.", e);
        }
        socket.send(datagram, datagram.length, to);
    }

    /** Returns null for one that is forged, damaged, replayed or overtaken. */
    public byte @Nullable [] open(byte[] datagram, int length) {
        if (length <= HEAD_BYTES + TAG_BYTES || ByteReader.longAt(datagram, Long.BYTES) <= highest) {
            return null;
        }
        try {
            opening = prepare(opening, Cipher.DECRYPT_MODE, otherKey, datagram);
            byte[] plain = opening.doFinal(datagram, HEAD_BYTES, length - HEAD_BYTES);
            highest = ByteReader.longAt(datagram, Long.BYTES);
            return plain;
        } catch (GeneralSecurityException e) {
            return null;
        }
    }

    private static Cipher prepare(@Nullable Cipher used, int mode, SecretKeySpec key, byte[] datagram)
            throws GeneralSecurityException {
        Cipher cipher = used == null ? Cipher.getInstance("AES/GCM/NoPadding") : used;
        byte[] nonce = new byte[NONCE_BYTES];
        System.arraycopy(datagram, Long.BYTES, nonce, NONCE_BYTES - Long.BYTES, Long.BYTES);
        cipher.init(mode, key, new GCMParameterSpec(Byte.SIZE * TAG_BYTES, nonce));
        cipher.updateAAD(datagram, 0, HEAD_BYTES);
        return cipher;
    }
}
