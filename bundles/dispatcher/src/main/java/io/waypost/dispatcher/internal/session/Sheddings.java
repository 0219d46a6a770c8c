package io.waypost.dispatcher.internal.session;

import io.waypost.wire.Identity;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Counts the clients that were shed, by name, and keeps the reason for one that comes back. Any thread may call it. */
public final class Sheddings {

    private static final Logger LOG = LoggerFactory.getLogger(Sheddings.class);
    private static final int NAMES_KEPT = 1000;

    private record Client(String user, String name) {}

    private record Tally(long count, String proof, String reason) {}

    private final Map<Client, Tally> tallies = new LinkedHashMap<>();

    synchronized void record(HubSession session, String cause, String reason) {
        session.exchange
                .losses
                .rowOf(
                        session.principal().user(),
                        session.isHub() ? session.chosenName : session.name(),
                        Losses.Kind.SHED,
                        cause,
                        reason)
                .add(1);
        LOG.warn("Shed {}: {}", session, reason);
        Client client = new Client(session.principal().user(), session.chosenName);
        Tally before = tallies.remove(client);
        tallies.put(client, new Tally(before == null ? 1 : before.count + 1, session.proof, reason));
        if (tallies.size() > NAMES_KEPT) {
            tallies.remove(tallies.keySet().iterator().next());
        }
    }

    synchronized @Nullable String reasonFor(String user, Identity identity) {
        Tally tally = tallies.get(new Client(user, identity.name()));
        return tally != null && tally.proof.equals(identity.previous()) ? tally.reason : null;
    }

    public synchronized List<Map<String, Object>> describe() {
        List<Map<String, Object>> rows = new ArrayList<>();
        tallies.forEach((client, tally) -> rows.add(
                Map.of("name", client.name, "user", client.user, "count", tally.count, "reason", tally.reason)));
        return rows;
    }
}
