package io.waypost.queue;

import io.waypost.WaypostException;
import io.waypost.queued.Entry;
import io.waypost.queued.QueueSettings;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import org.osgi.annotation.versioning.ConsumerType;

/**
 * A service that keeps, in place of the hub's own store, the queues and mailboxes that {@code externalQueues} and
 * {@code externalMailboxes} name. It stores messages and each group's progress. The hub checks permissions, refuses delays,
 * expiry, keys, caps and filters, and runs the leases and retries of what it has borrowed.
 *
 * <p>Any thread may call it. All calls but {@link #put} and {@link #lend} may block, and fail with a {@link WaypostException}.
 */
@ConsumerType
public interface QueueProvider {

    /** Hears once what has become of a put, on any thread, and does not block. */
    interface Outcome {
        void stored();

        void refused(WaypostException reason);
    }

    /**
     * What there is of a queue.
     *
     * @param settings those that have been given
     * @param depth empty if it cannot be found out just now
     */
    record Overview(
            Name name, String creator, QueueSettings settings, OptionalLong depth, List<GroupOverview> groups) {}

    /** The same of a group. */
    record GroupOverview(String name, String creator, OptionalLong depth) {}

    /**
     * Some of a queue's messages.
     *
     * @param next where to go on, which is {@code end} if nothing is left
     */
    record Sheet(List<Entry> entries, long next, long end) {}

    /** To follow "on" in a sentence. */
    String title();

    /** Adds messages after those of all earlier puts, and makes the queue if need be. */
    void put(Name name, Caller caller, List<Entry> entries, Outcome outcome);

    /** Makes a queue or changes its settings, and adds any of those groups that it lacks. Returns whether it is new. */
    boolean create(Name name, Caller caller, QueueSettings settings, List<String> groups);

    /** Makes the queue and the group if need be, for a consumer that is about to borrow. Returns the group's depth. */
    long open(Name name, Caller caller, String group, boolean ordered);

    /** Takes a group that has been opened. */
    Loan lend(Name name, String group, boolean ordered, Borrower borrower);

    Optional<Overview> describe(Name name);

    List<Overview> list(boolean mailboxes);

    /**
     * Reads up to so many, or fewer if they are large, from no earlier than {@code from} and before {@code before}.
     *
     * @param group only from where that one has yet to settle, or with an empty name from where any has
     */
    Sheet browse(Name name, String group, long from, long before, long most);

    /** Moves the oldest dead letters back, as many as {@link #browse} would read, and returns them. */
    Sheet replay(Name name, long before, long most);

    void deleteGroup(Name name, String group);

    /** Returns how many messages there were, as does {@link #delete}. */
    long purge(Name name);

    long delete(Name name);
}
