package io.waypost.client.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.waypost.ErrorCode;
import io.waypost.bytes.ByteWriter;
import io.waypost.client.Action;
import io.waypost.datagram.DatagramConnection;
import io.waypost.message.Message;
import io.waypost.message.MessageLimits;
import io.waypost.topic.TopicName;
import io.waypost.wire.Frames;
import io.waypost.wire.Welcome;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/** Checks what one client sends against its hub's limits, queues it, and hands the answers to the user. Any thread may call it. */
final class Calls {

    /** Set when an unconfirmed message goes to a client of another hub. */
    final AtomicBoolean sentFar = new AtomicBoolean();

    static final byte[] NO_BYTES = {};

    /** What is assumed of a hub until it has said welcome. */
    private static final MessageLimits USUAL_LIMITS = new MessageLimits(16 << 20, 1024, 32);

    private static final int LONGEST_REASON = 1000;

    @SuppressWarnings("ArrayRecordComponent") // Topics are never compared.
    private record Topic(String name, byte[] head) {}

    private final SendQueue requests;
    private final Callbacks callbacks;
    private final int longestLive;
    private volatile MessageLimits limits = USUAL_LIMITS;
    private volatile int maxTopicBytes = 1024;
    private volatile String user = "";

    /** Threads race for it, which is harmless since a topic is immutable. */
    private Topic lastTopic = new Topic("a", head("a"));

    Calls(SendQueue requests, Callbacks callbacks, boolean datagrams) {
        this.longestLive = datagrams ? DatagramConnection.LONGEST_MESSAGE : Integer.MAX_VALUE;
        this.requests = requests;
        this.callbacks = callbacks;
    }

    void adopt(Welcome welcome) {
        limits = welcome.limits();
        maxTopicBytes = welcome.maxTopicBytes();
        user = welcome.user();
    }

    /** Empty until the first welcome. */
    String user() {
        return user;
    }

    MessageLimits limits() {
        return limits;
    }

    void checkTopicLength(int bytes) {
        TopicName.checkLength(bytes, maxTopicBytes);
    }

    private byte[] head(String topic) {
        byte[] bytes = TopicName.encode(topic);
        checkTopicLength(bytes.length);
        return new ByteWriter(ByteWriter.varintSize(bytes.length) + bytes.length)
                .writeSized(bytes)
                .toArray();
    }

    /** The body is the message's followed by more. */
    void publish(String name, Message message, byte[] moreBody, @Nullable Pending pending) {
        Topic topic = lastTopic;
        if (!topic.name.equals(name)) {
            topic = new Topic(name, head(name));
            lastTopic = topic;
        }
        limits.checkSize(message.size() + moreBody.length);
        checkLive(topic.head.length + message.size() + moreBody.length);
        requests.send(Frames.PUBLISH, topic.head, message, moreBody, pending);
    }

    /** {@code head} is the fields between the id and the message. */
    void send(int type, byte[] head, Message message, @Nullable Pending pending) {
        limits.checkSize(message.size());
        if (type == Frames.SEND) {
            checkLive(head.length + message.size());
        }
        requests.send(type, head, message, NO_BYTES, pending);
    }

    CompletableFuture<Integer> recall(int subscription) {
        return forUser(
                requests.request(Frames.RECALL, new ByteWriter().writeVarint(subscription), false), Integer.class);
    }

    private void checkLive(int bytes) {
        if (bytes > longestLive) {
            throw ErrorCode.LIMIT.because(
                    "Over udp a message and its topic or addressee may take %d bytes, to fit a datagram, and this takes %d. Send it over ka or tls."
                            .formatted(longestLive, bytes));
        }
    }

    void answer(long ticket, Message answer) {
        send(Frames.ANSWER, new ByteWriter(Long.BYTES).writeLong(ticket).toArray(), answer, null);
    }

    void decline(long ticket, String reason) {
        byte[] text =
                reason.substring(0, Math.min(reason.length(), LONGEST_REASON)).getBytes(UTF_8);
        requests.request(Frames.DECLINE, new ByteWriter().writeLong(ticket).writeSized(text), false);
    }

    Action action(String name) {
        head(name);
        return request -> action(name, request);
    }

    CompletableFuture<Message> action(String name, Message request) {
        return forUser(act(name, request, false), Message.class);
    }

    Pending act(String name, Message request, boolean urgent) {
        limits.checkSize(request.size());
        ByteWriter payload = new ByteWriter().write(head(name));
        request.writeTo(payload);
        return requests.request(Frames.ACTION, payload, urgent);
    }

    <T> CompletableFuture<T> forUser(Pending pending, Class<T> type) {
        return new Answer<>(pending, type, callbacks);
    }
}
