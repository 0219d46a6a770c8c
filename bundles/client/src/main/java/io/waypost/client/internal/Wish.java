package io.waypost.client.internal;

import io.waypost.filter.Filter;
import io.waypost.queued.QueueNames;
import java.util.EnumSet;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What a consumer asks for.
 *
 * @param group null while the user has named none
 * @param leaseMillis 0 for the queue's
 * @param inFlight 0 to follow the listener's pace
 */
record Wish(
        String name,
        boolean mailbox,
        @Nullable String group,
        Filter filter,
        long leaseMillis,
        int inFlight,
        long atMost,
        Set<Manner> manners) {

    enum Manner {
        ORDERED,
        MANUAL,
        KEEP_ALIVE,
        /** It closes once its one job is settled. */
        SINGLE
    }

    static Wish of(String name, boolean mailbox) {
        return new Wish(
                name,
                mailbox,
                null,
                Filter.everything(),
                0,
                0,
                Long.MAX_VALUE,
                mailbox ? Set.of(Manner.ORDERED) : Set.of());
    }

    boolean is(Manner manner) {
        return manners.contains(manner);
    }

    String groupOrDefault() {
        return Objects.requireNonNullElse(group, QueueNames.DEFAULT_GROUP);
    }

    String filterText() {
        return textOf(filter);
    }

    static String textOf(Filter filter) {
        return filter.equals(Filter.everything()) ? "" : filter.toString();
    }

    Wish inGroup(String other) {
        return new Wish(name, mailbox, other, filter, leaseMillis, inFlight, atMost, manners);
    }

    Wish where(Filter other) {
        return new Wish(name, mailbox, group, other, leaseMillis, inFlight, atMost, manners);
    }

    Wish withLease(long millis) {
        return new Wish(name, mailbox, group, filter, millis, inFlight, atMost, manners);
    }

    Wish withInFlight(int count) {
        return new Wish(name, mailbox, group, filter, leaseMillis, count, atMost, manners);
    }

    Wish withAtMost(long count) {
        return new Wish(name, mailbox, group, filter, leaseMillis, inFlight, count, manners);
    }

    Wish with(Manner manner) {
        Set<Manner> more = EnumSet.of(manner);
        more.addAll(manners);
        return new Wish(name, mailbox, group, filter, leaseMillis, inFlight, atMost, more);
    }
}
