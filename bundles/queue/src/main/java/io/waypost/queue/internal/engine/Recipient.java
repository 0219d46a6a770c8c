package io.waypost.queue.internal.engine;

import io.waypost.WaypostException;
import io.waypost.queued.Entry;
import java.util.List;

/** Where one consumer's messages go. */
public interface Recipient {

    boolean isOpen();

    boolean hasRoom();

    /** Whether the rules still let it take. If not, it has been told. */
    boolean isPermitted();

    /** Gathers a message, which must not leave before {@link #flush}. Numbers rise by one. */
    void offer(long number, long offset, int attempt, Entry entry);

    /** Called once the store has all that was offered. */
    void flush();

    /** Says that the leases with those numbers are over. */
    void recall(List<Long> numbers);

    /** Says that nothing more comes. {@code forGood} is whether it would be wrong to ask again. */
    void end(WaypostException reason, boolean forGood);
}
