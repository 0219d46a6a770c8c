package io.waypost.broker.internal;

import static java.util.Objects.requireNonNull;

import io.waypost.ErrorCode;
import io.waypost.dispatcher.Session;
import io.waypost.topic.TopicPattern;
import io.waypost.topic.TopicTree;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/** All subscriptions, by pattern and by client, within their limits. Matching takes no lock. */
final class Registry {

    /** Each pattern's entries are sorted by inbox, in an array that is replaced and never changed. */
    final TopicTree<Entry[]> index = new TopicTree<>();

    private final Map<Session, Client> clients = new ConcurrentHashMap<>();
    private final Map<String, Integer> countByUser = new HashMap<>();
    private int maxPerUser;
    private long budgetBytes;
    private long usedBytes;
    private int count;

    synchronized void configure(int perUser, long bytes) {
        maxPerUser = perUser;
        budgetBytes = bytes;
    }

    Client clientOf(Session session) {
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

    Optional<Client> find(Session session) {
        return Optional.ofNullable(clients.get(session));
    }

    Collection<Client> clients() {
        return clients.values();
    }

    synchronized int count() {
        return count;
    }

    /** Adds all or none, and returns the patterns of the ids that are new. */
    List<TopicPattern> add(Client client, int inbox, boolean echo, Map<Integer, TopicPattern> patterns) {
        synchronized (client) {
            Map<Integer, TopicPattern> fresh = new LinkedHashMap<>(patterns);
            fresh.keySet().removeIf(id -> !client.session.isOpen() || client.entries.containsKey(id));
            reserve(client.session.principal().user(), fresh.values());
            fresh.forEach((id, pattern) -> {
                Entry entry = new Entry(client, client.session.openInbox(inbox), id, pattern, echo);
                entry.review(client.session.permissions());
                client.entries.put(id, entry);
                link(entry);
            });
            return List.copyOf(fresh.values());
        }
    }

    private synchronized void reserve(String user, Collection<TopicPattern> patterns) {
        long bytes = patterns.stream().mapToLong(Entry::weigh).sum();
        checkCount(countByUser.getOrDefault(user, 0) + patterns.size());
        if (usedBytes + bytes > budgetBytes) {
            throw ErrorCode.LIMIT.because(
                    "The hub's subscriptions may take %d bytes (subscriptionBudgetBytes).".formatted(budgetBytes));
        }
        account(user, patterns.size(), bytes);
    }

    synchronized void checkCount(int ofOneUser) {
        if (ofOneUser > maxPerUser) {
            throw ErrorCode.LIMIT.because(
                    "A user may have %d subscriptions (maxSubscriptionsPerUser).".formatted(maxPerUser));
        }
    }

    private void account(String user, int more, long bytes) {
        countByUser.merge(user, more, Integer::sum);
        countByUser.remove(user, 0);
        count += more;
        usedBytes += bytes;
    }

    private synchronized void link(Entry entry) {
        Entry[] old = Objects.requireNonNullElseGet(index.get(entry.pattern), () -> new Entry[0]);
        int found = Arrays.binarySearch(old, entry, Entry.BY_INBOX);
        int at = found < 0 ? -found - 1 : found + 1;
        Entry[] grown = Arrays.copyOf(old, old.length + 1);
        System.arraycopy(old, at, grown, at + 1, old.length - at);
        grown[at] = entry;
        index.put(entry.pattern, grown);
    }

    /** Returns the patterns of those that existed. */
    List<TopicPattern> remove(Client client, Collection<Integer> ids) {
        List<Entry> removed;
        synchronized (client) {
            removed = ids.stream()
                    .map(client.entries::remove)
                    .filter(Objects::nonNull)
                    .toList();
            removed.forEach(this::unlink);
        }
        removed.forEach(entry -> entry.inbox.release());
        return removed.stream().map(entry -> entry.pattern).toList();
    }

    private synchronized void unlink(Entry entry) {
        Entry[] old = requireNonNull(index.get(entry.pattern));
        if (old.length == 1) {
            index.remove(entry.pattern);
        } else {
            int at = Arrays.asList(old).indexOf(entry);
            Entry[] shrunk = Arrays.copyOf(old, old.length - 1);
            System.arraycopy(old, at + 1, shrunk, at, shrunk.length - at);
            index.put(entry.pattern, shrunk);
        }
        account(entry.client.session.principal().user(), -1, -Entry.weigh(entry.pattern));
    }

    /** Forgets a client, and returns the patterns that it had. */
    List<TopicPattern> forget(Client client) {
        clients.remove(client.session);
        return remove(client, client.snapshot().stream().map(entry -> entry.id).toList());
    }
}
