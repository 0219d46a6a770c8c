package io.waypost.dispatcher.internal.session;

import io.waypost.ErrorCode;
import io.waypost.WaypostException;
import io.waypost.dispatcher.Sessions;
import io.waypost.dispatcher.access.Operation;
import io.waypost.dispatcher.access.Permissions;
import io.waypost.message.Message;
import io.waypost.message.Sender;
import io.waypost.peer.PeerInfo;
import io.waypost.peer.PeerNames;
import io.waypost.peer.PresenceChange;
import io.waypost.topic.TopicName;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Tells watchers who is present, and from then on what changes. A watch starts under the lock that changes pass through,
 * so none falls between the two. One worker does the sending, and whatever gathers while it is busy goes out together.
 * Any thread may call it.
 */
final class Presence {

    /** A hold or a suspension that has gathered this many changes lets them go. */
    private static final int MOST_KEPT_BACK = 10_000;

    private static final int MOST_WATCHES = 16;

    /** A card, with its name as a topic, which is for use under the lock. */
    private record Entry(Card card, TopicName topic) {

        Sender who() {
            return card.who();
        }
    }

    private record Change(PresenceChange.Kind kind, Entry entry, String reason) {}

    private final Executor workers;
    private final Map<String, Entry> reported = new LinkedHashMap<>();
    private final Map<HubSession, Map<Integer, Watch>> watches = new HashMap<>();
    private final Set<Watch> due = new LinkedHashSet<>();
    private final List<Hold> holds = new ArrayList<>();
    private Consumer<PresenceChange> follower = change -> {};
    private boolean sending;

    Presence(Executor workers) {
        this.workers = workers;
    }

    synchronized void report(PresenceChange.Kind kind, Card card, String reason) {
        submit(new Change(kind, new Entry(card, PeerNames.asTopic(card.who().name())), reason));
    }

    /** Shows the one follower this hub's own clients, under the lock: those that are present, and then each change. */
    synchronized void follow(Consumer<PresenceChange> next) {
        follower = next;
        reported.values()
                .forEach(entry -> tellFollower(new Change(PresenceChange.Kind.JOINED, entry, "It is connected.")));
    }

    private void tellFollower(Change change) {
        Card card = change.entry.card;
        if (card.isLocal()) {
            follower.accept(new PresenceChange(change.kind, card.seenAlong(List.of()), change.reason));
        }
    }

    private void submit(Change change) {
        for (Hold hold : holds) {
            if (hold.takes(change)) {
                hold.keep(change);
                return;
            }
        }
        publish(change);
    }

    private void publish(Change change) {
        tellFollower(change);
        if (change.kind == PresenceChange.Kind.JOINED) {
            reported.put(change.entry.who().address(), change.entry);
        } else {
            reported.remove(change.entry.who().address());
        }
        for (Map<Integer, Watch> own : watches.values()) {
            own.values().stream().filter(watch -> watch.sees(change.entry)).forEach(watch -> watch.add(change));
        }
    }

    /** A null user holds everyone's. */
    synchronized Sessions.Hold hold(Sessions owner, @Nullable String user) {
        Hold hold = new Hold(owner, user);
        holds.add(hold);
        return hold;
    }

    synchronized void releaseHolds(Sessions owner) {
        holds.stream().filter(hold -> hold.owner.equals(owner)).toList().forEach(Hold::close);
    }

    /** Starts a watch, or starts it afresh. */
    synchronized void watch(HubSession session, int inbox) {
        stop(session, inbox);
        if (watches.getOrDefault(session, Map.of()).size() >= MOST_WATCHES) {
            throw ErrorCode.LIMIT.because("A client may have %d presence watches.".formatted(MOST_WATCHES));
        }
        if (session.isOpen()) {
            Watch watch = new Watch(session, inbox);
            watch.present = reported.values().stream().filter(watch::sees).toList();
            watches.computeIfAbsent(session, none -> new HashMap<>()).put(inbox, watch);
            schedule(watch);
        }
    }

    synchronized void suspend(HubSession session, int inbox, boolean suspended) {
        Watch watch = watches.getOrDefault(session, Map.of()).get(inbox);
        if (watch != null) {
            watch.suspended = suspended;
            if (!suspended && !watch.changes.isEmpty()) {
                schedule(watch);
            }
        }
    }

    synchronized void stop(HubSession session, int inbox) {
        watches.computeIfPresent(session, (same, own) -> {
            due.remove(own.remove(inbox));
            return own.isEmpty() ? null : own;
        });
    }

    synchronized void stopAll(HubSession session) {
        List.copyOf(watches.getOrDefault(session, Map.of()).keySet()).forEach(inbox -> stop(session, inbox));
    }

    /** When the hub stops, every watcher would otherwise be told of every other's leaving. */
    synchronized void close() {
        watches.clear();
        due.clear();
    }

    /** Reports those whom a change of rules shows to a watcher as joining, and those whom it hides as leaving. */
    synchronized void review(HubSession session) {
        for (Watch watch : watches.getOrDefault(session, Map.of()).values()) {
            Set<Entry> seen = reported.values().stream().filter(watch::sees).collect(Collectors.toSet());
            watch.permissions = session.permissions();
            for (Entry entry : reported.values()) {
                boolean shown = watch.sees(entry);
                if (shown != seen.contains(entry)) {
                    watch.add(new Change(
                            shown ? PresenceChange.Kind.JOINED : PresenceChange.Kind.LEFT,
                            entry,
                            "The rules have changed whom this user may list."));
                }
            }
        }
    }

    private void schedule(Watch watch) {
        due.add(watch);
        if (!sending) {
            sending = true;
            workers.execute(() -> {
                for (Runnable report = nextReport(); report != null; report = nextReport()) {
                    report.run();
                }
            });
        }
    }

    /** Takes what one watcher is owed, to be encoded outside the lock. */
    private synchronized @Nullable Runnable nextReport() {
        sending = !due.isEmpty();
        if (!sending) {
            return null;
        }
        Watch watch = due.iterator().next();
        List<Entry> present = watch.present;
        if (present != null) {
            watch.present = null;
            if (watch.suspended || watch.changes.isEmpty()) {
                due.remove(watch);
            }
            return () -> watch.send(
                    "peers", present.stream().map(entry -> watch.view(entry).toGroup()));
        }
        List<Change> changes = watch.changes;
        watch.changes = new ArrayList<>();
        due.remove(watch);
        return () -> watch.send(
                "changes",
                changes.stream()
                        .map(change ->
                                new PresenceChange(change.kind, watch.view(change.entry), change.reason).toGroup()));
    }

    private final class Watch {

        private final HubSession session;
        private final int inbox;
        private Permissions permissions;
        private @Nullable List<Entry> present;
        private List<Change> changes = new ArrayList<>();
        private boolean suspended;

        Watch(HubSession session, int inbox) {
            this.session = session;
            this.inbox = inbox;
            this.permissions = session.permissions();
        }

        boolean sees(Entry entry) {
            return !entry.who().address().equals(session.address()) && permissions.allows(Operation.LIST, entry.topic);
        }

        PeerInfo view(Entry entry) {
            return entry.card.seenBy(session);
        }

        void add(Change change) {
            changes.add(change);
            if (!suspended || changes.size() >= MOST_KEPT_BACK) {
                schedule(this);
            }
        }

        void send(String attribute, Stream<Map<String, Object>> groups) {
            try {
                if (!session.letterbox.write(inbox, Message.of(attribute, groups.toList()))) {
                    throw ErrorCode.TOO_SLOW.because("The client had no room for a presence report.");
                }
            } catch (RuntimeException e) {
                stop(session, inbox);
                session.letterbox.lose(inbox, WaypostException.from(e, ErrorCode.FAILED));
            }
        }
    }

    private final class Hold implements Sessions.Hold {

        private final Sessions owner;
        private final @Nullable String user;
        private final List<Change> kept = new ArrayList<>();

        Hold(Sessions owner, @Nullable String user) {
            this.owner = owner;
            this.user = user;
        }

        /** One user's hold is for its newcomers, and does not hide that a client which watchers know of has gone. */
        boolean takes(Change change) {
            String address = change.entry.who().address();
            return user == null
                    || (user.equals(change.entry.who().user())
                            && (change.kind == PresenceChange.Kind.JOINED
                                    || !reported.containsKey(address)
                                    || kept.stream()
                                            .anyMatch(held ->
                                                    held.entry.who().address().equals(address))));
        }

        void keep(Change change) {
            kept.add(change);
            if (kept.size() >= MOST_KEPT_BACK) {
                kept.forEach(Presence.this::publish);
                kept.clear();
            }
        }

        /** Another hold may take them over. It has none about the same clients, since the oldest hold gets those. */
        @Override
        public void close() {
            synchronized (Presence.this) {
                holds.remove(this);
                kept.forEach(Presence.this::submit);
                kept.clear();
            }
        }
    }
}
