package io.waypost.dispatcher.internal.session;

import io.waypost.WaypostException;
import io.waypost.bytes.ByteReader;

/** What a {@link Line} is doing: greeting its client, or serving a session. */
interface Stage {

    int longestFrame();

    /**
     * Takes a frame, on the reading thread.
     *
     * @param size the whole frame's
     * @param owned whether the reader's array is exactly this frame, and may be kept
     */
    void frame(int type, ByteReader payload, int size, boolean owned);

    /** The read is used up. */
    default void endOfRead() {}

    /** Some of the outbox has been sent. */
    default void drained() {}

    void tick();

    /** Called once, on any thread. */
    void ended(WaypostException reason);
}
