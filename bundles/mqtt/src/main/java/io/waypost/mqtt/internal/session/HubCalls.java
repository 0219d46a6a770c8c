package io.waypost.mqtt.internal.session;

import io.waypost.ErrorCode;
import io.waypost.WaypostException;
import io.waypost.bytes.ByteReader;
import io.waypost.bytes.ByteWriter;
import io.waypost.message.Message;
import io.waypost.queued.QueueFrames;
import io.waypost.queued.QueueNames;
import io.waypost.wire.Frames;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Makes requests of the hub in one visit, and matches their answers. For one thread at a time. */
public final class HubCalls {

    /** Waits for one request's answer. */
    public interface Waiter {

        /** {@code answer} is a count or a message. */
        void answered(Object answer);

        void refused(WaypostException reason);
    }

    private record Awaited<T>(Class<T> type, CompletableFuture<T> future) implements Waiter {

        @Override
        public void answered(Object answer) {
            future.complete(type.cast(answer));
        }

        @Override
        public void refused(WaypostException reason) {
            future.completeExceptionally(reason);
        }
    }

    private final Supplier<ByteWriter> frames;
    private final Map<Integer, Waiter> waiters = new HashMap<>(2);

    private int lastId;
    private @Nullable WaypostException end;

    /** {@code frames} gives what is next to go to the hub. */
    public HubCalls(Supplier<ByteWriter> frames) {
        this.frames = frames;
    }

    /** The type of the request that takes a message to that topic. */
    public static int typeFor(String topic) {
        return topic.startsWith(Target.QUEUE) || topic.startsWith(Target.MAILBOX) ? Frames.PUT : Frames.PUBLISH;
    }

    /** Writes its fields before the message. {@code expirySeconds} is -1 for none. */
    public static ByteWriter writeDestination(ByteWriter out, String topic, long expirySeconds) {
        if (typeFor(topic) == Frames.PUBLISH) {
            return out.writeText(topic);
        }
        int flags = (topic.startsWith(Target.MAILBOX) ? QueueFrames.MAILBOX : 0) | QueueFrames.OPTIONS;
        out.writeLong(0).writeLong(0).writeVarint(0).writeByte(flags).writeText(nameIn(topic));
        long millis = expirySeconds < 0 ? 0 : Math.max(1, Math.min(QueueFrames.LONGEST_MILLIS, 1000 * expirySeconds));
        return out.writeLong(0).writeLong(millis).writeText("");
    }

    /** The queue or mailbox that a topic names. No client may name a queue of the gateway's own. */
    public static String nameIn(String topic) {
        return QueueNames.checkQueue(topic.substring(topic.indexOf('/') + 1));
    }

    /** Returns the id for a request. If the visit has ended, the waiter is told so at once. */
    public int expect(Waiter waiter) {
        lastId = lastId == Integer.MAX_VALUE ? 1 : lastId + 1;
        if (end == null) {
            waiters.put(lastId, waiter);
        } else {
            waiter.refused(end);
        }
        return lastId;
    }

    public CompletableFuture<Integer> request(int type, Consumer<ByteWriter> fields) {
        return request(type, fields, Integer.class);
    }

    public CompletableFuture<Message> action(String name, Map<String, Object> attributes) {
        return request(Frames.ACTION, out -> Message.of(attributes).writeTo(out.writeText(name)), Message.class);
    }

    private <T> CompletableFuture<T> request(int type, Consumer<ByteWriter> fields, Class<T> answer) {
        ByteWriter rest = new ByteWriter();
        fields.accept(rest);
        Awaited<T> awaited = new Awaited<>(answer, new CompletableFuture<>());
        int id = expect(awaited);
        ByteWriter out = frames.get();
        int start = Frames.begin(out, type);
        Frames.end(out.writeVarint(id).write(rest.array(), 0, rest.size()), start);
        return awaited.future;
    }

    /** Takes a CONFIRM, REPLY or REFUSAL. Returns a refusal that nobody waits for, or else null. */
    public @Nullable WaypostException hear(int type, ByteReader frame) {
        Waiter waiter = waiters.remove(frame.readVarint());
        if (waiter == null) {
            return type == Frames.REFUSAL ? Frames.readFailure(frame) : null;
        }
        switch (type) {
            case Frames.REFUSAL -> waiter.refused(Frames.readFailure(frame));
            case Frames.REPLY -> waiter.answered(Message.readChecked(frame, null));
            default -> waiter.answered(frame.readVarint());
        }
        return null;
    }

    /** Fails all requests, now and from now on. */
    public void end(WaypostException reason) {
        if (end == null) {
            end = ErrorCode.DISCONNECTED.because(reason.getMessage());
            List<Waiter> left = List.copyOf(waiters.values());
            waiters.clear();
            for (Waiter waiter : left) {
                waiter.refused(end);
            }
        }
    }
}
