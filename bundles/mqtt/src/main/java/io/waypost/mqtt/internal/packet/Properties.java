package io.waypost.mqtt.internal.packet;

import io.waypost.bytes.ByteWriter;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The properties of one packet from a client. */
public final class Properties {

    public static final Properties NONE = new Properties();

    public static final Set<Property> OF_PUBLISH = ofMessage(Property.TOPIC_ALIAS);
    public static final Set<Property> OF_ACKNOWLEDGEMENT = Set.of(Property.REASON_STRING, Property.USER);
    public static final Set<Property> OF_SUBSCRIBE = Set.of(Property.SUBSCRIPTION_ID, Property.USER);
    public static final Set<Property> OF_UNSUBSCRIBE = Set.of(Property.USER);
    public static final Set<Property> OF_DISCONNECT =
            Set.of(Property.SESSION_EXPIRY, Property.REASON_STRING, Property.SERVER_REFERENCE, Property.USER);

    static final Set<Property> OF_WILL = ofMessage(Property.WILL_DELAY);
    static final Set<Property> OF_CONNECT = Set.of(
            Property.SESSION_EXPIRY,
            Property.AUTHENTICATION_METHOD,
            Property.AUTHENTICATION_DATA,
            Property.REQUEST_PROBLEM_INFORMATION,
            Property.REQUEST_RESPONSE_INFORMATION,
            Property.RECEIVE_MAXIMUM,
            Property.TOPIC_ALIAS_MAXIMUM,
            Property.MAXIMUM_PACKET_SIZE,
            Property.USER);

    private static final Set<Property> NEVER_ZERO =
            Set.of(Property.SUBSCRIPTION_ID, Property.RECEIVE_MAXIMUM, Property.MAXIMUM_PACKET_SIZE);
    private static final Map<Integer, Property> BY_ID =
            Stream.of(Property.values()).collect(Collectors.toUnmodifiableMap(each -> each.id, each -> each));

    /** Each takes far more of the heap than of its packet. */
    private static final int MOST_USER_PROPERTIES = 4096;

    private final Map<Property, Object> values = new EnumMap<>(Property.class);
    private final List<Map.Entry<String, String>> user = new ArrayList<>(0);

    private Properties() {}

    private static Set<Property> ofMessage(Property also) {
        return Set.of(
                Property.PAYLOAD_FORMAT,
                Property.MESSAGE_EXPIRY,
                Property.CONTENT_TYPE,
                Property.RESPONSE_TOPIC,
                Property.CORRELATION,
                Property.USER,
                also);
    }

    public static Properties read(PacketReader packet, Set<Property> allowed) {
        int from = packet.skip(packet.readVarint());
        return from == packet.position()
                ? NONE
                : readAll(new PacketReader().wrap(packet.array(), from, packet.position()), allowed);
    }

    /** Reads properties that have no length before them. */
    public static Properties readAll(PacketReader in, Set<Property> allowed) {
        Properties read = new Properties();
        while (in.hasMore()) {
            int id = in.readByte();
            Property property = BY_ID.get(id);
            if (property == null || !allowed.contains(property)) {
                throw (property == Property.SUBSCRIPTION_ID ? Reason.PROTOCOL_ERROR : Reason.MALFORMED)
                        .because("Property %d cannot be in this packet.".formatted(id));
            }
            if (property == Property.USER) {
                read.addUser(in);
            } else if (read.values.put(property, readValue(in, property)) != null) {
                throw Reason.PROTOCOL_ERROR.because("Property %d is given twice.".formatted(id));
            }
        }
        return read;
    }

    private void addUser(PacketReader in) {
        if (user.size() == MOST_USER_PROPERTIES) {
            throw Reason.TOO_LARGE.because("A packet may have %d user properties.".formatted(MOST_USER_PROPERTIES));
        }
        user.add(Map.entry(in.readText(), in.readText()));
    }

    private static Object readValue(PacketReader in, Property property) {
        Object value = switch (property.type) {
            case FLAG -> (long) in.readByte();
            case SHORT -> (long) in.readShort();
            case INT -> in.readInt();
            case VARINT -> (long) in.readVarint();
            case BYTES -> in.readBytes();
            default -> in.readText();
        };
        if (value instanceof Long number
                && (number == 0 ? NEVER_ZERO.contains(property) : number > 1 && property.type == Property.Type.FLAG)) {
            throw Reason.PROTOCOL_ERROR.because("Property %d cannot be %d.".formatted(property.id, number));
        }
        return value;
    }

    public boolean has(Property property) {
        return values.containsKey(property);
    }

    /** Whether it has any that travels with a message. */
    public boolean describeMessage() {
        return !user.isEmpty() || values.size() > (has(Property.TOPIC_ALIAS) ? 1 : 0);
    }

    public long number(Property property, long otherwise) {
        return values.get(property) instanceof Long number ? number : otherwise;
    }

    public Optional<String> text(Property property) {
        return Optional.ofNullable((String) values.get(property));
    }

    public Optional<byte[]> bytes(Property property) {
        return Optional.ofNullable((byte[]) values.get(property));
    }

    /** In their order, with repeats. */
    public List<Map.Entry<String, String>> user() {
        return user;
    }

    public static void writeUser(ByteWriter out, byte[] name, byte[] value) {
        Property.USER.write(out, name);
        Packets.writeBytes(out, value);
    }
}
