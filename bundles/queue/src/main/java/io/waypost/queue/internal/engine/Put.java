package io.waypost.queue.internal.engine;

import io.waypost.queue.Caller;
import io.waypost.queue.Name;
import io.waypost.queued.Entry;
import java.util.List;

/**
 * Messages for one queue, to be stored all or none.
 *
 * @param key the idempotency key, or empty
 */
public record Put(Name name, Caller caller, Serial serial, String key, List<Entry> entries) {

    /** Its place among its client's puts. */
    public record Serial(long producer, long sequence, long oldestUnanswered) {

        public static final Serial NONE = new Serial(0, 0, 0);
    }
}
