package io.waypost.queue;

import io.waypost.WaypostException;
import io.waypost.queued.QueueSettings;
import java.util.List;
import org.osgi.annotation.versioning.ProviderType;

/** The hub's end of a {@link Loan}. Any thread may call it, and no call blocks. */
@ProviderType
public interface Borrower {

    /** The settings that have been given to the queue, before the first messages and whenever they change. */
    void adopt(QueueSettings settings);

    void receive(List<? extends Loan.Lent> messages);

    /** These are no longer the hub's, and will be lent again. */
    void lose(List<? extends Loan.Lent> messages);

    /** Nothing more comes. Consumers ask again, unless the code is {@code NOT_FOUND}. */
    void end(WaypostException reason);
}
