package io.waypost.dispatcher.internal.flow;

import java.util.concurrent.atomic.AtomicInteger;

/** A large payload that outboxes refer to and do not copy. The budget pays for it once, until the last lets go. */
public final class SharedBytes {

    final byte[] bytes;
    final int from;
    final int to;
    private final Memory memory;
    private final AtomicInteger holders = new AtomicInteger(1);

    /** The caller is the first holder. */
    public SharedBytes(Memory memory, byte[] bytes, int from, int to) {
        this.memory = memory;
        this.bytes = bytes;
        this.from = from;
        this.to = to;
        memory.charge(bytes.length);
    }

    void retain() {
        holders.incrementAndGet();
    }

    public void release() {
        if (holders.decrementAndGet() == 0) {
            memory.charge(-bytes.length);
        }
    }
}
