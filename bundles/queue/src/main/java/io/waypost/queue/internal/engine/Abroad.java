package io.waypost.queue.internal.engine;

import io.waypost.ErrorCode;
import io.waypost.bytes.ByteWriter;
import io.waypost.message.Message;
import java.util.concurrent.CompletableFuture;

/** How the queues reach those of other hubs. */
public interface Abroad {

    /** For queues that have no hub around them. */
    Abroad NOWHERE =
            (hub, frame) -> CompletableFuture.failedFuture(ErrorCode.UNDELIVERABLE.because("There are no other hubs."));

    /** Sends the fields of a FORWARD after its id. The future may complete on any thread. */
    CompletableFuture<Message> forward(String hub, ByteWriter frame);
}
