package io.waypost.dispatcher.internal.session;

import io.waypost.WaypostException;
import io.waypost.bytes.ByteWriter;
import io.waypost.dispatcher.Deferred;
import io.waypost.message.Message;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Whoever holds on for the answer to a ticket. Any thread may call it. */
sealed interface Waiter {

    /** The session to flush after an answer, unless the hub itself has asked. */
    @Nullable
    HubSession session();

    void confirm(int count);

    /** {@code original} is the request from its target on, or empty. */
    void refuse(WaypostException reason, byte[] original);

    /** A client, for its request of that id. */
    record Client(HubSession session, int id) implements Waiter {

        @Override
        public void confirm(int count) {
            session.line.outbox.add(Batch.confirmation(new ByteWriter(16), id, count), 0);
        }

        @Override
        public void refuse(WaypostException reason, byte[] original) {
            byte[] frame = session.answers.refusal(id, reason, original);
            session.line.outbox.add(frame, frame.length);
        }
    }

    /** A client whose credit and next PING wait too. */
    record Deferring(HubSession session, Deferred request) implements Waiter {

        @Override
        public void confirm(int count) {
            request.confirm(count);
        }

        @Override
        public void refuse(WaypostException reason, byte[] original) {
            request.refuse(reason);
        }
    }

    /** A part of the hub. */
    record Future(CompletableFuture<Message> answer) implements Waiter {

        @Override
        public @Nullable HubSession session() {
            return null;
        }

        @Override
        public void confirm(int count) {
            answer.complete(Message.of("count", count));
        }

        @Override
        public void refuse(WaypostException reason, byte[] original) {
            answer.completeExceptionally(reason);
        }
    }
}
