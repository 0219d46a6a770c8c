package io.waypost.mqtt.internal.talk;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.waypost.WaypostException;
import io.waypost.bytes.ByteWriter;
import io.waypost.dispatcher.access.Operation;
import io.waypost.dispatcher.gateway.Visit;
import io.waypost.message.Message;
import io.waypost.mqtt.internal.MqttConfig;
import io.waypost.mqtt.internal.packet.Connect;
import io.waypost.mqtt.internal.packet.Messages;
import io.waypost.mqtt.internal.packet.PacketReader;
import io.waypost.mqtt.internal.packet.Packets;
import io.waypost.mqtt.internal.packet.Properties;
import io.waypost.mqtt.internal.packet.Property;
import io.waypost.mqtt.internal.packet.Reason;
import io.waypost.mqtt.internal.packet.Refusal;
import io.waypost.mqtt.internal.session.HubCalls;
import io.waypost.mqtt.internal.session.MqttSession;
import io.waypost.mqtt.internal.session.Sessions;
import io.waypost.mqtt.internal.session.Target;
import io.waypost.mqtt.internal.session.Will;
import io.waypost.peer.PeerNames;
import io.waypost.text.Utf8;
import io.waypost.topic.TopicName;
import io.waypost.wire.Frames;
import io.waypost.wire.Identity;
import io.waypost.wire.Welcome;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Takes a CONNECT through the hub's login to a session and a CONNACK, and holds what was agreed. */
final class Admission {

    private static final int LONGEST_NAME = 200;

    /** Room in a packet beside the largest message. */
    private static final int BEYOND_MESSAGE = 32 * 1024;

    final CompletableFuture<Welcome> welcome = new CompletableFuture<>();

    /** Until the client has said otherwise, those of 3.1.1. */
    Packets packets = new Packets(false, Long.MAX_VALUE, false);

    Aliases aliases = new Aliases(0);

    private final Conversation conversation;

    private @Nullable WaypostException earlyEnd;
    private boolean begun;
    private boolean accepted;
    private boolean hasPassword;
    private int keepAliveSeconds;
    private int maxPacketBytes;

    Admission(Conversation conversation) {
        this.conversation = conversation;
    }

    boolean isAccepted() {
        return accepted;
    }

    int keepAliveSeconds() {
        return accepted ? keepAliveSeconds : 0;
    }

    private MqttConfig config() {
        return conversation.shared.config.get();
    }

    void checkSize(int size) {
        int most = accepted ? maxPacketBytes : config().maxConnectBytes();
        if (size > most) {
            throw Reason.TOO_LARGE.because("A packet of %d bytes is over the limit of %d (%s)."
                    .formatted(size, most, accepted ? "maxMessageBytes" : "maxConnectBytes"));
        }
    }

    CompletableFuture<?> connect(PacketReader in) {
        begun = true;
        packets = new Packets(Connect.readVersion(in), Long.MAX_VALUE, true);
        Connect connect = Connect.read(in, packets.isVersion5());
        Properties properties = connect.properties();
        packets = new Packets(
                packets.isVersion5(),
                properties.number(Property.MAXIMUM_PACKET_SIZE, Long.MAX_VALUE),
                properties.number(Property.REQUEST_PROBLEM_INFORMATION, 1) == 1);
        aliases = new Aliases(
                (int) Math.min(config().maxTopicAliases(), properties.number(Property.TOPIC_ALIAS_MAXIMUM, 0)));
        check(connect);
        String clientId = connect.clientId().isEmpty() ? "mqtt-" + UUID.randomUUID() : connect.clientId();
        conversation
                .wire
                .visit()
                .login(new Identity(
                        nameOf(clientId),
                        Message.of("protocol", packets.isVersion5() ? "MQTT 5.0" : "MQTT 3.1.1"),
                        loginOf(connect),
                        null));
        return welcome.thenCompose(offer -> claim(connect, clientId, offer)
                .thenCompose(tenancy -> conversation
                        .adopt(
                                tenancy,
                                (int) Math.min(
                                        config().maxInFlight(),
                                        properties.number(Property.RECEIVE_MAXIMUM, Packets.LONGEST_FIELD)),
                                offer)
                        .subscriptions()
                        .restore()
                        .thenRun(() -> accept(connect, clientId, offer, tenancy.resumed()))));
    }

    private void check(Connect connect) {
        if (earlyEnd != null) {
            throw refusalFor(earlyEnd);
        }
        if (connect.properties().has(Property.AUTHENTICATION_METHOD)) {
            throw Reason.BAD_AUTHENTICATION_METHOD.because(
                    "This hub has no enhanced authentication. Give a user and password, or a certificate.");
        }
        if (connect.properties().has(Property.AUTHENTICATION_DATA)) {
            throw Reason.PROTOCOL_ERROR.because("There is authentication data without a method.");
        }
        if (!packets.isVersion5() && connect.clientId().isEmpty() && !connect.cleanStart()) {
            throw Reason.CLIENT_ID_INVALID.because("A session that lasts needs a client identifier.");
        }
        // A client of 3.1.1 cannot be told another.
        int cap = packets.isVersion5() ? config().maxKeepAliveSeconds() : 0;
        boolean tooLong = cap > 0 && (connect.keepAliveSeconds() == 0 || connect.keepAliveSeconds() > cap);
        keepAliveSeconds = tooLong ? cap : connect.keepAliveSeconds();
    }

    /** A client identifier need not be a name. */
    private static String nameOf(String clientId) {
        return clientId.isBlank() || clientId.length() > LONGEST_NAME || PeerNames.isAddress(clientId)
                ? "mqtt-" + UUID.nameUUIDFromBytes(Utf8.encode(clientId))
                : clientId;
    }

    private Identity.@Nullable Login loginOf(Connect connect) {
        byte[] password = connect.password();
        String user = Objects.requireNonNullElse(connect.user(), "");
        if ((password == null || password.length == 0)
                && (user.isEmpty() || conversation.wire.socket.peerCertificate() != null)) {
            return null;
        }
        hasPassword = true;
        if (password != null && !Utf8.isValid(password, 0, password.length)) {
            throw Reason.BAD_LOGIN.because("A password must be UTF-8.");
        }
        return new Identity.Login(user, password == null ? "" : new String(password, UTF_8));
    }

    private CompletableFuture<Sessions.Tenancy> claim(Connect connect, String clientId, Welcome offer) {
        long expiry = packets.isVersion5()
                ? connect.properties().number(Property.SESSION_EXPIRY, 0)
                : connect.cleanStart() ? 0 : MqttSession.FOR_EVER;
        return conversation.wire.adopt(conversation.shared.sessions.claim(
                new MqttSession.Key(offer.user(), clientId),
                connect.cleanStart(),
                expiry,
                connect.will() == null ? null : willOf(connect.will(), nameOf(clientId), offer),
                () -> conversation.stop(
                        Reason.TAKEN_OVER.because("Another connection has taken over its MQTT session."))));
    }

    /** A will that could not be published is refused now, while its client can be told. */
    private Will willOf(Connect.Will given, String name, Welcome offer) {
        Visit visit = conversation.wire.visit();
        Message message = Messages.headOf(Messages.flagsOf(given.qos(), given.retain()), given.properties())
                .body(given.payload())
                .build();
        try {
            TopicName.checkLength(TopicName.encode(given.topic()).length, offer.maxTopicBytes());
            boolean isPut = HubCalls.typeFor(given.topic()) == Frames.PUT;
            Operation operation = !isPut
                    ? Operation.PUBLISH
                    : given.topic().startsWith(Target.QUEUE) ? Operation.PUT : Operation.TELL;
            String target = isPut ? HubCalls.nameIn(given.topic()) : given.topic();
            if (!visit.session().permissions().allows(operation, TopicName.of(target))) {
                throw operation.denial(visit.session().principal(), target);
            }
            offer.limits().check(message);
        } catch (WaypostException e) {
            throw Refusal.of(e, Reason.TOPIC_INVALID);
        }
        return new Will(
                visit.lastingPrincipal(),
                name,
                given.topic(),
                message,
                given.properties().number(Property.WILL_DELAY, 0),
                given.properties().number(Property.MESSAGE_EXPIRY, -1));
    }

    private void accept(Connect connect, String clientId, Welcome offer, boolean resumed) {
        maxPacketBytes =
                (int) Math.min(Packets.LONGEST_PACKET, (long) offer.limits().bytes() + BEYOND_MESSAGE);
        ByteWriter properties = new ByteWriter();
        Property.RECEIVE_MAXIMUM.write(properties, config().receiveMaximum());
        Property.MAXIMUM_PACKET_SIZE.write(properties, maxPacketBytes);
        Property.TOPIC_ALIAS_MAXIMUM.write(properties, config().maxTopicAliases());
        if (connect.clientId().isEmpty()) {
            Property.ASSIGNED_CLIENT_ID.write(properties, Utf8.encode(clientId));
        }
        if (keepAliveSeconds != connect.keepAliveSeconds()) {
            Property.SERVER_KEEP_ALIVE.write(properties, keepAliveSeconds);
        }
        packets.accept(conversation.out(), resumed, properties.toArray());
        accepted = true;
        requireNonNull(conversation.parts()).deliveries().begin();
    }

    /** Returns whether the client can be told now. */
    boolean hubEnded(WaypostException reason) {
        earlyEnd = reason;
        return begun;
    }

    Refusal refusalFor(WaypostException end) {
        Reason reason = switch (end.code()) {
            case LOGIN_FAILED -> hasPassword && !accepted ? Reason.BAD_LOGIN : Reason.NOT_AUTHORIZED;
            case DENIED -> Reason.NOT_AUTHORIZED;
            case SHUTDOWN -> Reason.SHUTTING_DOWN;
            case UNAVAILABLE -> Reason.BUSY;
            case LIMIT, TOO_SLOW -> Reason.QUOTA_EXCEEDED;
            case DISCONNECTED, CLOSED -> Reason.ADMINISTRATIVE_ACTION;
            default -> Reason.UNSPECIFIED;
        };
        return reason.because(end.getMessage());
    }

    /** Writes the last packet, as far as the client's version has one for that. */
    void explain(Refusal refusal) {
        if (accepted) {
            packets.disconnect(conversation.out(), refusal);
        } else if (begun) {
            boolean notForConnack = Set.of(Reason.SHUTTING_DOWN, Reason.TAKEN_OVER, Reason.ADMINISTRATIVE_ACTION)
                    .contains(refusal.reason);
            packets.refuseConnection(
                    conversation.out(), notForConnack ? Reason.UNAVAILABLE.because(refusal.getMessage()) : refusal);
        }
    }
}
