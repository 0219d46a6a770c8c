package io.waypost.mqtt.internal.talk;

import io.waypost.ErrorCode;
import io.waypost.bytes.ByteWriter;
import io.waypost.mqtt.internal.packet.PacketReader;
import io.waypost.mqtt.internal.packet.Packets;
import io.waypost.mqtt.internal.packet.Properties;
import io.waypost.mqtt.internal.packet.Property;
import io.waypost.mqtt.internal.packet.Reason;
import io.waypost.mqtt.internal.packet.Refusal;
import io.waypost.mqtt.internal.session.MqttSession;
import io.waypost.mqtt.internal.session.Subscription;
import io.waypost.mqtt.internal.session.Target;
import io.waypost.text.Printable;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.Supplier;

/** Takes one client's SUBSCRIBE and UNSUBSCRIBE packets, a filter at a time, and answers once all of it is on disk. */
final class Subscriptions {

    private static final int QOS = 0x03;
    private static final int NO_LOCAL = 0x04;
    private static final int RETAIN_AS_PUBLISHED = 0x08;
    private static final int RETAIN_HANDLING_SHIFT = 4;
    private static final int RETAINED_IF_NEW = 1;
    private static final int NEVER_RETAINED = 2;

    private static final int MOST_IN_A_PACKET = 10_000;

    private record Wish(String text, int options) {}

    private final Conversation conversation;
    private final MqttSession session;
    private final Attachments attachments;

    /** Why the first filter of the packet in hand was refused. */
    private String firstRefusal = "";

    Subscriptions(Conversation conversation, MqttSession session, Deliveries deliveries) {
        this.conversation = conversation;
        this.session = session;
        this.attachments = new Attachments(conversation, session, deliveries);
    }

    CompletableFuture<?> restore() {
        return attachments.restore();
    }

    private boolean isVersion5() {
        return conversation.packets().isVersion5();
    }

    private static <T> List<T> readAll(PacketReader in, Supplier<T> one) {
        List<T> all = new ArrayList<>();
        while (in.hasMore()) {
            all.add(one.get());
            if (all.size() > MOST_IN_A_PACKET) {
                throw Reason.TOO_LARGE.because("A packet may have %d topic filters.".formatted(MOST_IN_A_PACKET));
            }
        }
        if (all.isEmpty()) {
            throw Reason.PROTOCOL_ERROR.because("A packet has no topic filter.");
        }
        return all;
    }

    private static String readFilter(PacketReader in) {
        String text = in.readText();
        Target.checkSyntax(text);
        return text;
    }

    private Wish readWish(PacketReader in) {
        Wish wish = new Wish(readFilter(in), in.readByte());
        if (wish.options >>> (isVersion5() ? 6 : 2) != 0) {
            throw Reason.MALFORMED.because("A subscription's options have a reserved bit set.");
        }
        if ((wish.options & QOS) == QOS
                || wish.options >>> RETAIN_HANDLING_SHIFT > NEVER_RETAINED
                || ((wish.options & NO_LOCAL) != 0 && Target.isShared(wish.text))) {
            throw Reason.PROTOCOL_ERROR.because(
                    "The options of %s cannot be %d.".formatted(Printable.quote(wish.text), wish.options));
        }
        return wish;
    }

    CompletableFuture<?> subscribe(PacketReader in) {
        int packetId = in.readPacketId();
        Properties properties = isVersion5() ? Properties.read(in, Properties.OF_SUBSCRIBE) : Properties.NONE;
        List<String> recalled = new ArrayList<>();
        return inTurn(Packets.SUBACK, packetId, readAll(in, () -> readWish(in)), wish -> {
                    int handling = wish.options >>> RETAIN_HANDLING_SHIFT;
                    boolean recalls = handling != NEVER_RETAINED
                            && (handling != RETAINED_IF_NEW || session.subscription(wish.text) == null);
                    Subscription wanted = subscriptionOf(wish, properties);
                    return attachments.add(wanted).thenApply(added -> {
                        if (recalls && wanted.target().kind() == Target.Kind.TOPICS) {
                            recalled.add(wish.text);
                        }
                        return wanted.qos();
                    });
                })
                .thenRun(() -> recalled.forEach(attachments::recall));
    }

    private static Subscription subscriptionOf(Wish wish, Properties properties) {
        List<String> filters = properties.user().stream()
                .filter(each -> each.getKey().equals("where"))
                .map(Map.Entry::getValue)
                .toList();
        if (filters.size() > 1) {
            throw ErrorCode.INVALID.because("Give one \"where\", and join its parts with and or or.");
        }
        Target target = Target.parse(wish.text, filters.isEmpty() ? "" : filters.getFirst());
        int asked = wish.options & QOS;
        int qos = switch (target.kind()) {
            case TOPICS, NOTHING -> asked;
            case PRESENCE -> 0;
            // A message that is not acknowledged goes to another client, which QoS 2 forbids.
            case SHARED, QUEUE, MAILBOX -> Math.min(asked, 1);
        };
        if (qos == 0 && (target.kind() == Target.Kind.QUEUE || target.kind() == Target.Kind.MAILBOX)) {
            throw Reason.IMPLEMENTATION_SPECIFIC.because(
                    "Subscribe to a queue or mailbox at QoS 1, so that its messages are acknowledged.");
        }
        return new Subscription(
                wish.text,
                target,
                qos,
                (wish.options & NO_LOCAL) != 0,
                (wish.options & RETAIN_AS_PUBLISHED) != 0,
                (int) properties.number(Property.SUBSCRIPTION_ID, 0),
                "");
    }

    CompletableFuture<?> unsubscribe(PacketReader in) {
        int packetId = in.readPacketId();
        if (isVersion5()) {
            Properties.read(in, Properties.OF_UNSUBSCRIBE);
        }
        return inTurn(Packets.UNSUBACK, packetId, readAll(in, () -> readFilter(in)), text -> {
            Subscription old = session.subscription(text);
            return old == null
                    ? CompletableFuture.completedFuture(Reason.NO_SUBSCRIPTION_EXISTED.code)
                    : attachments.remove(old).thenApply(removed -> Reason.SUCCESS.code);
        });
    }

    private <T> CompletableFuture<Void> inTurn(
            int type, int packetId, List<T> filters, Function<T, CompletableFuture<Integer>> work) {
        ByteWriter codes = new ByteWriter(filters.size());
        firstRefusal = "";
        CompletableFuture<?> last = CompletableFuture.completedFuture(true);
        for (T filter : filters) {
            last = last.thenCompose(before -> work.apply(filter))
                    .exceptionally(failure -> refuse(type, failure))
                    .thenAccept(codes::writeByte);
        }
        return last.thenRun(() -> conversation
                .packets()
                .acknowledgeFilters(conversation.out(), type, packetId, codes.toArray(), firstRefusal));
    }

    private int refuse(int type, Throwable failure) {
        Refusal refusal = Refusal.of(failure, Reason.FILTER_INVALID);
        firstRefusal = firstRefusal.isEmpty() ? refusal.getMessage() : firstRefusal;
        if (type == Packets.UNSUBACK && !isVersion5()) {
            conversation.fail(refusal);
        }
        return type == Packets.UNSUBACK && refusal.reason == Reason.QUOTA_EXCEEDED
                ? Reason.UNSPECIFIED.code
                : refusal.reason.code;
    }
}
