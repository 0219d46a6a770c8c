package io.waypost.mqtt.internal.packet;

import io.waypost.bytes.ByteWriter;

/** The properties of MQTT 5 that a client may send or that this server does. */
public enum Property {
    PAYLOAD_FORMAT(1, Type.FLAG),
    MESSAGE_EXPIRY(2, Type.INT),
    CONTENT_TYPE(3, Type.TEXT),
    RESPONSE_TOPIC(8, Type.TEXT),
    CORRELATION(9, Type.BYTES),
    SUBSCRIPTION_ID(11, Type.VARINT),
    SESSION_EXPIRY(17, Type.INT),
    ASSIGNED_CLIENT_ID(18, Type.TEXT),
    SERVER_KEEP_ALIVE(19, Type.SHORT),
    AUTHENTICATION_METHOD(21, Type.TEXT),
    AUTHENTICATION_DATA(22, Type.BYTES),
    REQUEST_PROBLEM_INFORMATION(23, Type.FLAG),
    WILL_DELAY(24, Type.INT),
    REQUEST_RESPONSE_INFORMATION(25, Type.FLAG),
    SERVER_REFERENCE(28, Type.TEXT),
    REASON_STRING(31, Type.TEXT),
    RECEIVE_MAXIMUM(33, Type.SHORT),
    TOPIC_ALIAS_MAXIMUM(34, Type.SHORT),
    TOPIC_ALIAS(35, Type.SHORT),
    USER(38, Type.PAIR),
    MAXIMUM_PACKET_SIZE(39, Type.INT);

    enum Type {
        FLAG,
        SHORT,
        INT,
        VARINT,
        TEXT,
        BYTES,
        PAIR
    }

    final int id;
    final Type type;

    Property(int id, Type type) {
        this.id = id;
        this.type = type;
    }

    public void write(ByteWriter out, long value) {
        out.writeByte(id);
        switch (type) {
            case FLAG -> out.writeByte((int) value);
            case SHORT -> Packets.writeShort(out, (int) value);
            case INT -> out.writeInt((int) value);
            default -> out.writeVarint((int) value);
        }
    }

    /** Takes text as UTF-8. */
    public void write(ByteWriter out, byte[] value) {
        Packets.writeBytes(out.writeByte(id), value);
    }
}
