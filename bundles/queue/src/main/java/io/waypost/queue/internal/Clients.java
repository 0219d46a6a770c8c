package io.waypost.queue.internal;

import io.waypost.dispatcher.Session;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** The sessions that have used the queues. Any thread may call it. */
final class Clients {

    private final Map<Session, Client> clients = new ConcurrentHashMap<>();

    Client of(Session session) {
        Client client = clients.get(session);
        if (client == null) {
            client = clients.computeIfAbsent(session, Client::new);
            if (!session.isOpen()) {
                // Its departure may have been announced already, and then nobody else would remove it.
                clients.remove(session);
            }
        }
        return client;
    }

    /** Returns whether it was there. */
    boolean remove(Session session) {
        return clients.remove(session) != null;
    }
}
