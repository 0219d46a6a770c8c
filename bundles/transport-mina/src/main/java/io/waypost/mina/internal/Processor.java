package io.waypost.mina.internal;

import java.io.IOException;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executor;
import org.apache.mina.core.buffer.IoBuffer;
import org.apache.mina.transport.socket.nio.NioProcessor;
import org.apache.mina.transport.socket.nio.NioSession;
import org.jspecify.annotations.Nullable;

/**
 * MINA's selector loop, with reading and writing left to each {@link SocketConnection}. MINA's write queue holds only a
 * one-byte token, which stands for "this connection has more to write" and is used up when it has not.
 */
public final class Processor extends NioProcessor {

    private final Queue<Runnable> tasks = new ConcurrentLinkedQueue<>();
    private volatile @Nullable Thread loop;

    public Processor(Executor executor) {
        super(executor);
    }

    void execute(Runnable task) {
        tasks.add(task);
        wakeup();
    }

    @Override
    protected int select(long timeout) throws Exception {
        loop = Thread.currentThread();
        int selected = super.select(timeout);
        for (Runnable task = tasks.poll(); task != null; task = tasks.poll()) {
            task.run();
        }
        return selected;
    }

    @Override
    protected void init(NioSession session) throws Exception {
        super.init(session);
        session.setAttribute(Processor.class, this);
    }

    @Override
    protected int read(NioSession session, IoBuffer unused) throws IOException {
        return SocketConnection.of(session).read() ? 0 : -1;
    }

    @Override
    protected int write(NioSession session, IoBuffer token, int length) {
        if (!SocketConnection.of(session).writeHandedOver()) {
            return 0;
        }
        token.get();
        return 1;
    }

    /** MINA's own version is not safe from other threads, and drops the interest in writing in the middle of a write. */
    @Override
    public void updateTrafficControl(NioSession session) {
        if (!Thread.currentThread().equals(loop)) {
            updateTrafficMask(session);
            return;
        }
        try {
            setInterestedInRead(session, !session.isReadSuspended());
        } catch (Exception e) {
            session.getFilterChain().fireExceptionCaught(e);
        }
    }
}
