package io.waypost.itests.karaf;

import io.waypost.message.Message;
import java.util.ArrayDeque;
import java.util.BitSet;
import java.util.Deque;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;

/** Sends numbers on a thread of its own, and remembers which were confirmed. */
final class NumberSender {

    final BitSet confirmed = new BitSet();
    final AtomicInteger answered = new AtomicInteger();
    final CompletableFuture<Void> done;
    volatile boolean stopping;

    NumberSender(int inFlight, Function<Message, CompletableFuture<?>> send) {
        done = CompletableFuture.runAsync(() -> run(inFlight, send), task -> new Thread(task).start());
    }

    private void run(int inFlight, Function<Message, CompletableFuture<?>> send) {
        Deque<CompletableFuture<?>> open = new ArrayDeque<>();
        for (int number = 0; !stopping || !open.isEmpty(); ) {
            if (!stopping && open.size() < inFlight) {
                open.add(send.apply(Message.of("n", number++)));
            } else {
                confirmed.set(
                        answered.getAndIncrement(),
                        open.remove()
                                .handle((answer, failure) -> failure == null)
                                .join());
            }
        }
    }

    void finish() {
        stopping = true;
        done.join();
    }
}
