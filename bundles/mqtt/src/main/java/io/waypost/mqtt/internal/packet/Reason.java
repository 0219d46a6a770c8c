package io.waypost.mqtt.internal.packet;

/** The reason codes of MQTT 5 that this server gives. */
public enum Reason {
    SUCCESS(0x00),
    NO_MATCHING_SUBSCRIBERS(0x10),
    NO_SUBSCRIPTION_EXISTED(0x11),
    UNSPECIFIED(0x80),
    MALFORMED(0x81),
    PROTOCOL_ERROR(0x82),
    IMPLEMENTATION_SPECIFIC(0x83),
    UNSUPPORTED_VERSION(0x84),
    CLIENT_ID_INVALID(0x85),
    BAD_LOGIN(0x86),
    NOT_AUTHORIZED(0x87),
    UNAVAILABLE(0x88),
    BUSY(0x89),
    SHUTTING_DOWN(0x8B),
    BAD_AUTHENTICATION_METHOD(0x8C),
    KEEP_ALIVE_TIMEOUT(0x8D),
    TAKEN_OVER(0x8E),
    FILTER_INVALID(0x8F),
    TOPIC_INVALID(0x90),
    PACKET_ID_NOT_FOUND(0x92),
    RECEIVE_MAXIMUM_EXCEEDED(0x93),
    ALIAS_INVALID(0x94),
    TOO_LARGE(0x95),
    QUOTA_EXCEEDED(0x97),
    ADMINISTRATIVE_ACTION(0x98),
    PAYLOAD_INVALID(0x99);

    public final int code;

    Reason(int code) {
        this.code = code;
    }

    public static boolean isFailure(int code) {
        return code >= UNSPECIFIED.code;
    }

    /** Fails unless a PUBACK, PUBREC, PUBREL or PUBCOMP may have that code. */
    public static void checkAcknowledgement(int type, int code) {
        boolean ofMessage = type == Packets.PUBACK || type == Packets.PUBREC;
        boolean allowed = switch (code) {
            case 0x00 -> true;
            case 0x10, 0x80, 0x83, 0x87, 0x90, 0x91, 0x97, 0x99 -> ofMessage;
            case 0x92 -> !ofMessage;
            default -> false;
        };
        if (!allowed) {
            throw MALFORMED.because("0x%X is no reason for a packet of type %d.".formatted(code, type));
        }
    }

    /** The return code of a CONNACK in 3.1.1, or -1 where that version only closes the connection. */
    int oldConnectCode() {
        return switch (this) {
            case SUCCESS -> 0;
            case UNSUPPORTED_VERSION -> 1;
            case CLIENT_ID_INVALID -> 2;
            case BAD_LOGIN -> 4;
            case NOT_AUTHORIZED -> 5;
            case UNSPECIFIED, UNAVAILABLE, BUSY, QUOTA_EXCEEDED -> 3;
            default -> -1;
        };
    }

    public Refusal because(String sentence) {
        return new Refusal(this, sentence);
    }
}
