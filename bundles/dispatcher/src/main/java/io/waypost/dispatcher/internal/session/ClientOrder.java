package io.waypost.dispatcher.internal.session;

import io.waypost.ErrorCode;
import io.waypost.text.Printable;
import java.util.Comparator;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;

/** The orders in which {@code client-list} can show the clients. */
public enum ClientOrder {
    OLDEST(session -> 0),
    BUSIEST(session -> session.tally.rate()),
    /** A listener that is behind has far more waiting than an outbox shows. */
    BACKLOG(session -> (session.inboxes.behind() > 0 ? Integer.MAX_VALUE : 0) + session.line.outbox.weight()),
    LOSSES(session -> session.tally.lost());

    /** A session's figures change while it is being sorted. */
    private record Ranked(HubSession session, long figure, long rate) {}

    @SuppressWarnings("ImmutableEnumChecker") // The functions have no state.
    private final ToLongFunction<HubSession> figure;

    ClientOrder(ToLongFunction<HubSession> figure) {
        this.figure = figure;
    }

    public static ClientOrder of(String keyword) {
        return Stream.of(values())
                .filter(order -> order.name().equalsIgnoreCase(keyword))
                .findFirst()
                .orElseThrow(() ->
                        ErrorCode.INVALID.because("%s is not an order. There are: oldest, busiest, backlog, losses."
                                .formatted(Printable.quote(keyword))));
    }

    /** Among equals the busiest go first, unless the order is by age. */
    Stream<HubSession> sort(Stream<HubSession> sessions) {
        return sessions.map(session ->
                        new Ranked(session, figure.applyAsLong(session), this == OLDEST ? 0 : session.tally.rate()))
                .sorted(Comparator.comparingLong(Ranked::figure)
                        .thenComparingLong(Ranked::rate)
                        .reversed()
                        .thenComparingInt(ranked -> ranked.session.number()))
                .map(Ranked::session);
    }
}
