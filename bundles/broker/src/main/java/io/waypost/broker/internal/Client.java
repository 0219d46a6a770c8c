package io.waypost.broker.internal;

import io.waypost.broker.BodySerializer;
import io.waypost.broker.BodySerializerProvider;
import io.waypost.dispatcher.Session;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What the broker keeps for one session. */
final class Client {

    /** The serializer that one set of providers chose. */
    record Choice(List<BodySerializerProvider> providers, Optional<BodySerializer> serializer) {}

    final Session session;

    /** By id. Guarded by this client's lock. */
    final Map<Integer, Entry> entries = new LinkedHashMap<>();

    /** Used by the session's own requests, which come one at a time. */
    final Matches matches = new Matches();

    volatile @Nullable Choice choice;

    Client(Session session) {
        this.session = session;
    }

    synchronized Optional<Entry> entry(long id) {
        return Optional.ofNullable(id == (int) id ? entries.get((int) id) : null);
    }

    synchronized List<Entry> snapshot() {
        return List.copyOf(entries.values());
    }
}
