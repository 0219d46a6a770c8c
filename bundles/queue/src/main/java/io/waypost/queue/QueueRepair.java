package io.waypost.queue;

import io.waypost.queue.internal.engine.Mending;
import io.waypost.store.Store;
import java.util.function.Consumer;

/** The queues' share of a salvage. */
public final class QueueRepair {

    private QueueRepair() {}

    /**
     * Makes the queues in a store that has lost records agree with what is left. No hub may be using it.
     *
     * @param remarks is told what has been lost, in a sentence
     */
    public static void mend(Store store, Consumer<String> remarks) {
        new Mending(store, remarks).run();
    }
}
