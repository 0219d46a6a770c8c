package io.waypost.mina.internal;

import java.nio.ByteBuffer;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** A thread of the transport, with the buffers that all its connections take turns to use. */
public final class IoThread extends Thread {

    static final int READ_BYTES = 256 * 1024;

    /** Room for the overhead of the TLS records that fill a buffer, and for one record left from an earlier read. */
    private static final int TLS_MARGIN = 64 * 1024;

    private static final AtomicInteger COUNT = new AtomicInteger();

    private @Nullable ByteBuffer incoming;
    private @Nullable ByteBuffer decrypted;
    private @Nullable ByteBuffer encrypted;

    public IoThread(Runnable task) {
        super(task, "waypost-io-" + COUNT.incrementAndGet());
        // A program that only listens stays alive until it closes its client.
        setDaemon(false);
    }

    static boolean isCurrent() {
        return Thread.currentThread() instanceof IoThread;
    }

    static IoThread current() {
        return (IoThread) Thread.currentThread();
    }

    ByteBuffer incoming() {
        incoming = cleared(incoming);
        return incoming;
    }

    ByteBuffer decrypted() {
        decrypted = cleared(decrypted);
        return decrypted;
    }

    ByteBuffer encrypted() {
        encrypted = cleared(encrypted);
        return encrypted;
    }

    private static ByteBuffer cleared(@Nullable ByteBuffer buffer) {
        return buffer == null ? ByteBuffer.allocate(READ_BYTES + TLS_MARGIN) : buffer.clear();
    }
}
