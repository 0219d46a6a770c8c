package io.waypost.dispatcher.internal.session;

import static java.util.Objects.requireNonNull;

import io.waypost.dispatcher.Session;
import io.waypost.dispatcher.Sessions;
import io.waypost.dispatcher.access.Credential;
import java.util.List;
import java.util.Set;

/** One bundle's {@link Sessions}, which keeps track of what that bundle has left open. */
public final class SessionControl implements Sessions, AutoCloseable {

    private final Exchange exchange;

    public SessionControl(Exchange exchange) {
        this.exchange = exchange;
    }

    @Override
    public List<Session> all() {
        return List.copyOf(exchange.directory.all());
    }

    @Override
    public List<Session> find(String nameOrAddress) {
        return List.copyOf(exchange.directory.find(nameOrAddress));
    }

    /** Fails if there is no such client, or more than one. */
    public Session theOnly(String nameOrAddress) {
        return Directory.theOnly(nameOrAddress, exchange.directory.find(nameOrAddress));
    }

    @Override
    public void link(Session one, Session other) {
        exchange.links.link((HubSession) one, (HubSession) other, false);
    }

    @Override
    public void unlink(Session one, Session other) {
        exchange.links.unlink((HubSession) one, (HubSession) other, "The hub ended the link.");
    }

    @Override
    public Hold holdPresence() {
        return exchange.presence.hold(this, null);
    }

    @Override
    public Hold holdPresence(String user) {
        return exchange.presence.hold(this, requireNonNull(user));
    }

    @Override
    public Credential issue(String user, Set<String> roles) {
        return exchange.credentials.issue(this, user, roles);
    }

    @Override
    public void close() {
        exchange.presence.releaseHolds(this);
        exchange.credentials.revokeAll(this);
    }
}
