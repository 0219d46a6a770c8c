package io.waypost.client.internal;

import io.waypost.ErrorCode;
import io.waypost.bytes.ByteWriter;
import io.waypost.client.Peer;
import io.waypost.message.Message;
import io.waypost.peer.Located;
import io.waypost.peer.PeerInfo;
import io.waypost.peer.PeerNames;
import io.waypost.wire.Frames;
import io.waypost.wire.Names;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;

/** A name or address, encoded once for all that is sent to it. */
final class ClientPeer implements Peer {

    private static final Duration LONGEST_TIMEOUT = Duration.ofMillis(Integer.MAX_VALUE);

    private final Calls calls;
    private final String target;
    private final byte[] sendHead;
    private final boolean isFar;
    private final Duration usualTimeout;

    ClientPeer(Calls calls, String target, Duration usualTimeout) {
        this.calls = calls;
        this.target = PeerNames.checkTarget(target);
        this.sendHead = new ByteWriter().writeText(target).toArray();
        this.isFar = Located.parse(target).isPresent();
        this.usualTimeout = usualTimeout;
    }

    @Override
    public void send(Message message) {
        if (isFar) {
            calls.sentFar.set(true);
        }
        calls.send(Frames.SEND, sendHead, message, null);
    }

    @Override
    public CompletableFuture<Void> sendConfirmed(Message message) {
        Pending pending = new Pending();
        CompletableFuture<Void> result = calls.forUser(pending, Integer.class).thenRun(() -> {});
        calls.send(Frames.SEND, sendHead, message, pending);
        return result;
    }

    @Override
    public CompletableFuture<Message> request(Message message) {
        return request(message, usualTimeout);
    }

    @Override
    public CompletableFuture<Message> request(Message message, Duration timeout) {
        if (timeout.isNegative() || timeout.isZero()) {
            throw ErrorCode.INVALID.because("A time-out must be greater than zero.");
        }
        int millis = timeout.compareTo(LONGEST_TIMEOUT) > 0 ? Integer.MAX_VALUE : (int) Math.max(1, timeout.toMillis());
        byte[] head = new ByteWriter(ByteWriter.varintSize(millis) + sendHead.length)
                .writeVarint(millis)
                .write(sendHead)
                .toArray();
        Pending pending = new Pending(target, millis);
        CompletableFuture<Message> result = calls.forUser(pending, Message.class);
        calls.send(Frames.ASK, head, message, pending);
        return result;
    }

    @Override
    public CompletableFuture<PeerInfo> link() {
        return calls.action(Names.LINK, Message.of("peer", target)).thenApply(PeerInfo::of);
    }

    @Override
    public CompletableFuture<Boolean> unlink() {
        return calls.action(Names.UNLINK, Message.of("peer", target)).thenApply(answer -> answer.integer("count") > 0);
    }

    @Override
    public String toString() {
        return target;
    }
}
