package io.waypost.client.internal;

import io.waypost.message.Message;
import io.waypost.peer.PeerInfo;
import io.waypost.queued.QueueNames;
import io.waypost.wire.Names;

/** The parts of a client that a {@link Link} hands things to. Called on I/O threads. */
record Receivers(
        Standings standings,
        Subscriptions subscriptions,
        ClientPeers peers,
        ClientQueues queues,
        SendFailures failures,
        Callbacks callbacks) {

    void notice(String name, Message notice) {
        switch (name) {
            case Names.SKIPPED, Names.INBOX_LOST -> standings.notice(name, notice);
            case Names.SUBSCRIPTIONS_DENIED -> subscriptions.denied(notice);
            case Names.SUBSCRIPTIONS_LOST -> subscriptions.lost(notice);
            case Names.MATCHES_DROPPED -> subscriptions.matchesDropped(notice);
            case QueueNames.LEASES_ENDED, QueueNames.CONSUMER_ENDED -> queues.notice(name, notice);
            case Names.LINKED -> peers.linked(PeerInfo.of(notice));
            case Names.UNLINKED -> peers.unlinked(notice.string("address"), notice.string("reason"));
            default -> {} // A later hub may send more kinds than this client knows.
        }
    }
}
