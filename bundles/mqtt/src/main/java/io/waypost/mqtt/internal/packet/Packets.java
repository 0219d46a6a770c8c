package io.waypost.mqtt.internal.packet;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.waypost.bytes.ByteWriter;
import io.waypost.text.Printable;

/** Writes packets for one client, in its version and within its size limit. */
public record Packets(boolean isVersion5, long maxPacketBytes, boolean wantsReasons) {

    public static final int CONNECT = 1;
    public static final int CONNACK = 2;
    public static final int PUBLISH = 3;
    public static final int PUBACK = 4;
    public static final int PUBREC = 5;
    public static final int PUBREL = 6;
    public static final int PUBCOMP = 7;
    public static final int SUBSCRIBE = 8;
    public static final int SUBACK = 9;
    public static final int UNSUBSCRIBE = 10;
    public static final int UNSUBACK = 11;
    public static final int PINGREQ = 12;
    public static final int PINGRESP = 13;
    public static final int DISCONNECT = 14;

    /** The flags of a PUBLISH, which has its quality of service in the two bits between these. */
    public static final int RETAIN = 1;

    public static final int DUPLICATE = 8;

    public static final int LONGEST_FIELD = 65_535;
    public static final int LONGEST_PACKET = 268_435_455;

    private static final byte[] NOTHING = {};

    /** The flags that any packet but a PUBLISH must have. */
    public static int flagsOf(int type) {
        return type == PUBREL || type == SUBSCRIBE || type == UNSUBSCRIBE ? 2 : 0;
    }

    public static ByteWriter writeShort(ByteWriter out, int value) {
        return out.writeByte(value >>> Byte.SIZE).writeByte(value);
    }

    public static ByteWriter writeBytes(ByteWriter out, byte[] value) {
        return writeShort(out, value.length).write(value);
    }

    /** MQTT's lengths are the same as the hub's varints. */
    public static ByteWriter begin(ByteWriter out, int type, int flags, int length) {
        return out.writeByte(type << 4 | flags).writeVarint(length);
    }

    /** Whether the client takes a packet that has so many bytes after its length. */
    public boolean fits(long length) {
        return length <= LONGEST_PACKET && 1 + ByteWriter.varintSize((int) length) + length <= maxPacketBytes;
    }

    /** {@code properties} are for version 5. */
    public void accept(ByteWriter out, boolean sessionPresent, byte[] properties) {
        write(out, CONNACK, new byte[] {(byte) (sessionPresent ? 1 : 0), 0}, properties, NOTHING);
    }

    public void refuseConnection(ByteWriter out, Refusal refusal) {
        int code = isVersion5 ? refusal.reason.code : refusal.reason.oldConnectCode();
        if (code >= 0) {
            write(out, CONNACK, new byte[] {0, (byte) code}, explanation(refusal.getMessage(), 2), NOTHING);
        }
    }

    public void disconnect(ByteWriter out, Refusal refusal) {
        if (isVersion5) {
            write(
                    out,
                    DISCONNECT,
                    new byte[] {(byte) refusal.reason.code},
                    explanation(refusal.getMessage(), 1),
                    NOTHING);
        }
    }

    /** For PUBACK, PUBREC, PUBREL and PUBCOMP. */
    public void acknowledge(ByteWriter out, int type, int id, Reason reason, String sentence) {
        if (!isVersion5 || reason == Reason.SUCCESS) {
            writeShort(begin(out, type, flagsOf(type), 2), id);
        } else {
            byte[] head = {(byte) (id >>> Byte.SIZE), (byte) id, (byte) reason.code};
            write(out, type, head, explanation(wantsReasons ? sentence : "", head.length), NOTHING);
        }
    }

    /** For SUBACK and UNSUBACK, with a code for each filter. */
    public void acknowledgeFilters(ByteWriter out, int type, int id, byte[] codes, String sentence) {
        byte[] shown = isVersion5 || type == SUBACK ? codes.clone() : NOTHING;
        for (int i = 0; i < shown.length && !isVersion5; i++) {
            shown[i] = shown[i] < 0 ? (byte) Reason.UNSPECIFIED.code : shown[i];
        }
        byte[] head = {(byte) (id >>> Byte.SIZE), (byte) id};
        write(out, type, head, explanation(wantsReasons ? sentence : "", head.length + codes.length), shown);
    }

    /** A reason string, unless that would make the packet too large. */
    private byte[] explanation(String sentence, int otherBytes) {
        ByteWriter property = new ByteWriter();
        Property.REASON_STRING.write(
                property, Printable.escape(Printable.shorten(sentence)).getBytes(UTF_8));
        return !sentence.isEmpty() && fits((long) otherBytes + ByteWriter.varintSize(property.size()) + property.size())
                ? property.toArray()
                : NOTHING;
    }

    private void write(ByteWriter out, int type, byte[] head, byte[] properties, byte[] tail) {
        byte[] sized = isVersion5 ? new ByteWriter().writeSized(properties).toArray() : NOTHING;
        int length = head.length + sized.length + tail.length;
        if (fits(length)) {
            begin(out, type, flagsOf(type), length).write(head).write(sized).write(tail);
        }
    }
}
