package io.waypost.queue;

import io.waypost.queued.DeadLetter;
import io.waypost.queued.Entry;
import org.osgi.annotation.versioning.ConsumerType;

/** One group's messages, as a {@link QueueProvider} lends them to one hub. Any thread may call it, and no call blocks. */
@ConsumerType
public interface Loan {

    /** A message that no other hub gets meanwhile. It is settled once, or else goes back when its loan is closed. */
    @ConsumerType
    interface Lent {

        Entry entry();

        /** How often the group may have been given it before. */
        int earlierAttempts();

        void acknowledge();

        /** Adds it to the queue's dead letters, and then acknowledges it. */
        void bury(DeadLetter fate);

        /** The attempts include the earlier ones. In an ordered group, the loan is closed next. */
        void giveBack(int attempts);
    }

    /**
     * Says what the hub's consumers want.
     *
     * @param more whether they have room for more than has been lent
     * @param window how many they take at a time, together
     */
    void demand(boolean more, int window);

    /** Sends what has been settled, and gives back the rest. */
    void close();
}
