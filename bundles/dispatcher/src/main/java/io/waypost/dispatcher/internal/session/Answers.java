package io.waypost.dispatcher.internal.session;

import io.waypost.ErrorCode;
import io.waypost.WaypostException;
import io.waypost.bytes.ByteReader;
import io.waypost.datagram.DatagramConnection;
import io.waypost.dispatcher.internal.extension.ActionChain;
import io.waypost.dispatcher.internal.extension.Faults;
import io.waypost.dispatcher.internal.flow.Credit;
import io.waypost.message.Message;
import io.waypost.message.Sender;
import io.waypost.peer.Located;
import io.waypost.time.Ticker;
import io.waypost.wire.Frames;
import io.waypost.wire.HubFrames;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * Answers those of one session's requests that wait for someone else: a peer, or an action's future. They are counted
 * against a limit and the hub's budget while they wait. Any thread may call it.
 *
 * <pre>
 * REFUSAL = id:varint  code:varint  reason:text  [ target:text  message ]
 * </pre>
 */
final class Answers {

    /** What a waiting request costs beyond the bytes that are kept of it. */
    private static final int OVERHEAD = 128;

    /** So many may wait even while the budget is spent. */
    private static final int ALWAYS_ALLOWED = 16;

    static final byte[] NO_ORIGINAL = {};

    private final HubSession session;
    private final AtomicInteger waiting = new AtomicInteger();
    private final Set<AwaitedAction> actions = ConcurrentHashMap.newKeySet(0);

    Answers(HubSession session) {
        this.session = session;
    }

    /** Fails if no more requests may wait. */
    void checkRoom() {
        int limit = session.exchange.limits().maxPendingRequests();
        if (waiting.get() >= limit) {
            throw ErrorCode.LIMIT.because(
                    "A client may have %d requests awaiting an answer (maxPendingRequests).".formatted(limit));
        }
        if (waiting.get() >= ALWAYS_ALLOWED && session.exchange.memory.isExhausted()) {
            throw ErrorCode.LIMIT.because("The hub has no room for more unanswered requests (memoryBudgetBytes).");
        }
    }

    void beginWait(int keptBytes) {
        waiting.incrementAndGet();
        session.exchange.memory.charge(OVERHEAD + keptBytes);
    }

    void endWait(int keptBytes) {
        waiting.decrementAndGet();
        session.exchange.memory.charge(-OVERHEAD - keptBytes);
    }

    /** Counts a refusal and returns its frame. {@code original} is the request from its target on, or empty. */
    byte[] refusal(int id, WaypostException reason, byte[] original) {
        session.tally.refused(reason);
        return refusalFrame(id, reason, original);
    }

    private static byte[] refusalFrame(int id, WaypostException reason, byte[] original) {
        return Frames.frame(Frames.REFUSAL, out -> {
            Frames.writeFailure(out.writeVarint(id), reason);
            out.write(original);
        });
    }

    /** The same for an addressed message without an id, which a client of another hub has sent. */
    byte[] bounce(WaypostException reason, byte[] original) {
        session.tally.refused(reason);
        Sender speaker = session.sender();
        return Frames.frame(HubFrames.BOUNCE, out -> {
            Frames.writeFailure(
                    out.writeVarint(Frames.UNCONFIRMED).writeText(Located.seenFrom(speaker.hub(), speaker.address())),
                    reason);
            out.write(original);
        });
    }

    static byte[] reply(int id, Message answer) {
        return Frames.frame(Frames.REPLY, out -> answer.writeTo(out.writeVarint(id)));
    }

    /** Takes note of requests that went down with their datagrams. */
    void lost(ByteReader frame) {
        long messages = frame.readLong();
        long bytes = frame.readLong();
        if (!(session.line.connection instanceof DatagramConnection)
                || messages < 1
                || bytes < messages
                || bytes > Credit.WINDOW) {
            throw ErrorCode.PROTOCOL.because("The client's count of its datagrams is impossible.");
        }
        session.credit.take(bytes);
        String reason = "%d messages were lost in datagrams on their way to the hub.".formatted(messages);
        session.tally.dropped(Tally.Count.RECEIVED_DROPPED, Tally.DATAGRAMS, messages, reason);
        session.line.send(refusalFrame(Frames.UNCONFIRMED, ErrorCode.DISCONNECTED.because(reason), NO_ORIGINAL));
    }

    /** Answers an action when its result comes, or refuses it when its time is up. */
    @SuppressWarnings("FutureReturnValueIgnored") // Both outcomes are handled.
    void await(int id, ActionChain chain, byte[] original, CompletableFuture<Message> result) {
        AwaitedAction awaited = new AwaitedAction(id, chain, original);
        beginWait(original.length);
        actions.add(awaited);
        result.whenComplete((answer, failure) -> {
            if (failure != null) {
                awaited.fail(Faults.refusalFor(chain.toString(), session, failure));
            } else if (awaited.settle() && id != Frames.UNCONFIRMED) {
                session.line.send(reply(id, answer));
            }
        });
        if (!session.isOpen()) {
            discard();
        }
    }

    void tick() {
        actions.forEach(AwaitedAction::tick);
    }

    void discard() {
        actions.forEach(AwaitedAction::settle);
    }

    private final class AwaitedAction {

        private final int id;
        private final ActionChain chain;
        private final byte[] original;
        private long ticks;

        AwaitedAction(int id, ActionChain chain, byte[] original) {
            this.id = id;
            this.chain = chain;
            this.original = original;
        }

        /** Returns true once. */
        boolean settle() {
            boolean first = actions.remove(this);
            if (first) {
                endWait(original.length);
            }
            return first;
        }

        void fail(WaypostException reason) {
            if (settle()) {
                session.line.send(refusal(id, reason, original));
            }
        }

        void tick() {
            long allowed = Limits.ticks(session.exchange.limits().handlerSeconds()) + chain.allowedTicks();
            if (++ticks > allowed) {
                fail(Faults.timeout(chain.toString(), allowed / Ticker.TICKS_A_SECOND));
            }
        }
    }
}
