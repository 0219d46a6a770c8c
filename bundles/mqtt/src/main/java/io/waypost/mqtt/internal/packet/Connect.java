package io.waypost.mqtt.internal.packet;

import io.waypost.text.Printable;
import org.jspecify.annotations.Nullable;

/** A CONNECT packet. */
@SuppressWarnings("ArrayRecordComponent") // They are never compared.
public record Connect(
        boolean cleanStart,
        int keepAliveSeconds,
        Properties properties,
        String clientId,
        @Nullable Will will,
        @Nullable String user,
        byte @Nullable [] password) {

    /** What is to be published if the client is lost. */
    @SuppressWarnings("ArrayRecordComponent")
    public record Will(int qos, boolean retain, Properties properties, String topic, byte[] payload) {}

    private static final int CLEAN_START = 0x02;
    private static final int WILL = 0x04;
    private static final int WILL_QOS = 0x18;
    private static final int WILL_RETAIN = 0x20;
    private static final int PASSWORD = 0x40;
    private static final int USER = 0x80;

    /** Reads the start of the packet, and returns whether it is of version 5. */
    public static boolean readVersion(PacketReader in) {
        String name = in.readText();
        int level = in.readByte();
        if (!name.equals("MQTT") && !name.equals("MQIsdp")) {
            throw Reason.MALFORMED.because("The client does not speak MQTT.");
        }
        if (!name.equals("MQTT") || (level != 4 && level != 5)) {
            throw Reason.UNSUPPORTED_VERSION.because(
                    "The client speaks level %d of MQTT. Use 3.1.1 or 5.0.".formatted(level));
        }
        return level == 5;
    }

    /** Reads the rest. */
    public static Connect read(PacketReader in, boolean isVersion5) {
        int flags = in.readByte();
        if ((flags & 1) != 0
                || (flags & WILL_QOS) == WILL_QOS
                || ((flags & WILL) == 0 && (flags & (WILL_QOS | WILL_RETAIN)) != 0)
                || (!isVersion5 && (flags & (USER | PASSWORD)) == PASSWORD)) {
            throw Reason.MALFORMED.because("The flags of a CONNECT cannot be %d.".formatted(flags));
        }
        Connect connect = new Connect(
                (flags & CLEAN_START) != 0,
                in.readShort(),
                isVersion5 ? Properties.read(in, Properties.OF_CONNECT) : Properties.NONE,
                in.readText(),
                (flags & WILL) == 0 ? null : readWill(in, flags, isVersion5),
                (flags & USER) == 0 ? null : in.readText(),
                (flags & PASSWORD) == 0 ? null : in.readBytes());
        in.checkEnd();
        return connect;
    }

    private static Will readWill(PacketReader in, int flags, boolean isVersion5) {
        return new Will(
                (flags & WILL_QOS) >>> 3,
                (flags & WILL_RETAIN) != 0,
                isVersion5 ? Properties.read(in, Properties.OF_WILL) : Properties.NONE,
                in.readText(),
                in.readBytes());
    }

    @Override
    public String toString() {
        return Printable.quote(clientId);
    }
}
