package io.waypost.broker;

import io.waypost.filter.Content;
import io.waypost.filter.Filter;
import io.waypost.filter.Sequence;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.ObjIntConsumer;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.osgi.annotation.versioning.ProviderType;

/** Matches messages against many filters. Without this service the broker refuses subscriptions that have one. */
@ProviderType
public interface FilterEngine {

    /** A filter in the engine's own form, which may go into one index, once. */
    interface Compiled {

        /** About how much heap it takes in an index. */
        long weight();
    }

    /**
     * Filters, each of which stands for a target and a number. Changes come one at a time, and any thread may match meanwhile: it sees
     * every filter that was there throughout.
     */
    interface Index<T> {

        /** Many filters may share a target, and the number tells them apart without a visit to memory of its own. */
        void add(Compiled filter, T target, int number);

        void remove(Compiled filter);

        boolean isEmpty();

        /** Counts as a change. */
        Set<T> targets();
    }

    /** The working memory of matching, for one thread at a time. */
    interface Search {

        /**
         * Shows the target and number of each filter that matches, once, in no particular order.
         *
         * @param hurried whether to give up rather than take more than some milliseconds
         * @return false if it gave up, having shown only some
         */
        <T> boolean run(Index<T> index, Content content, ObjIntConsumer<? super T> found, boolean hurried);
    }

    /** Follows one sequence through a stream of events. Any thread may call it. */
    interface Tracker extends AutoCloseable {

        /** About how much heap it takes, apart from the events that it holds. */
        long weight();

        /**
         * If this event completes a match, returns the events before it.
         *
         * @param event makes what stands for it in a later match, if it has to be held
         */
        Optional<List<byte[]>> offer(Content content, Supplier<byte[]> event);

        /** Forgets the matches that have begun. */
        void reset();

        @Override
        void close();
    }

    /** Hears that begun matches were dropped to stay within the memory budget. Called under no lock. */
    interface Losses {

        void dropped(int matches, String reason);
    }

    Compiled compile(Filter filter);

    /** For a filter that is tried alone. The result is for one thread at a time. */
    Predicate<Content> test(Filter filter);

    <T> Index<T> newIndex();

    Search newSearch();

    Tracker track(Sequence sequence, Losses losses);
}
