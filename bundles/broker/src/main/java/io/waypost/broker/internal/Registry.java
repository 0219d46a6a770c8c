package io.waypost.broker.internal;

import static java.util.Objects.requireNonNull;

import io.waypost.ErrorCode;
import io.waypost.dispatcher.Session;
import io.waypost.topic.TopicPattern;
import io.waypost.topic.TopicTree;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;

/** All subscriptions, by pattern and by client, within their limits. Matching takes no lock. */
final class Registry {

    /** Each pattern's entries are sorted by inbox, in an array that is replaced and never changed. */
    final TopicTree<Entry[]> index = new TopicTree<>();

    private final Map<Session, Client> clients = new ConcurrentHashMap<>();
    private final Map<String, Integer> countByUser = new HashMap<>();
    private volatile boolean closed;
    private int maxPerUser;
    private long budgetBytes;
    private long usedBytes;
    private int count;

    synchronized void configure(int perUser, long bytes) {
        maxPerUser = perUser;
        budgetBytes = bytes;
    }

    /** Takes no more subscriptions. */
    void close() {
        closed = true;
    }

    boolean isClosed() {
        return closed;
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
            if (closed) {
                throw ErrorCode.UNAVAILABLE.because("The hub's broker has stopped.");
            }
            Map<Integer, TopicPattern> fresh = new LinkedHashMap<>(patterns);
            fresh.keySet().removeIf(id -> !client.session.isOpen() || client.entries.containsKey(id));
            reserve(client.session.principal().user(), fresh.values());
            List<Entry> entries = new ArrayList<>();
            fresh.forEach((id, pattern) ->
                    entries.add(new Entry(client, client.session.openInbox(inbox), id, pattern, echo)));
            for (Entry entry : entries) {
                entry.review(client.session.permissions());
                client.entries.put(entry.id, entry);
            }
            byPattern(entries).forEach(this::link);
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

    /** Each pattern's array is then copied once, however many of its entries change. */
    private static Collection<List<Entry>> byPattern(List<Entry> entries) {
        return entries.stream()
                .collect(Collectors.groupingBy(entry -> entry.pattern.text()))
                .values();
    }

    /** Takes entries of one pattern and inbox. */
    private synchronized void link(List<Entry> entries) {
        Entry first = entries.get(0);
        Entry[] old = Objects.requireNonNullElseGet(index.get(first.pattern), () -> new Entry[0]);
        int found = Arrays.binarySearch(old, first, Entry.BY_INBOX);
        List<Entry> grown = new ArrayList<>(Arrays.asList(old));
        grown.addAll(found < 0 ? -found - 1 : found + 1, entries);
        index.put(first.pattern, grown.toArray(Entry[]::new));
    }

    /** Returns the patterns of those that existed. */
    List<TopicPattern> remove(Client client, Collection<Integer> ids) {
        List<Entry> removed;
        synchronized (client) {
            removed = ids.stream()
                    .map(client.entries::remove)
                    .filter(Objects::nonNull)
                    .toList();
            byPattern(removed).forEach(this::unlink);
        }
        removed.forEach(entry -> entry.inbox.release());
        return removed.stream().map(entry -> entry.pattern).toList();
    }

    /** Takes entries of one pattern and client. */
    private synchronized void unlink(List<Entry> entries) {
        Entry first = entries.get(0);
        List<Entry> left = new ArrayList<>(Arrays.asList(requireNonNull(index.get(first.pattern))));
        Set<Entry> gone = Set.copyOf(entries);
        left.removeIf(entry -> entry.client == first.client && gone.contains(entry));
        if (left.isEmpty()) {
            index.remove(first.pattern);
        } else {
            index.put(first.pattern, left.toArray(Entry[]::new));
        }
        account(first.client.session.principal().user(), -entries.size(), -entries.size() * Entry.weigh(first.pattern));
    }

    /** Forgets a client, and returns the patterns that it had. */
    List<TopicPattern> forget(Client client) {
        clients.remove(client.session);
        return remove(client, client.snapshot().stream().map(entry -> entry.id).toList());
    }
}
