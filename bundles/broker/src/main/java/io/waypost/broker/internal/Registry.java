package io.waypost.broker.internal;

import static java.util.Objects.requireNonNull;

import io.waypost.ErrorCode;
import io.waypost.broker.Crossing;
import io.waypost.dispatcher.Session;
import io.waypost.text.Utf8;
import io.waypost.topic.TopicPattern;
import io.waypost.topic.TopicTree;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiConsumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** All subscriptions, by pattern and by client, within their limits. Matching takes no lock. */
final class Registry {

    /** Each pattern's routes are sorted by inbox, in an array that is replaced and never changed. */
    final TopicTree<Route[]> index = new TopicTree<>();

    /** Routes of subscriptions with a condition are with the engine instead. */
    final Engines engines = new Engines();

    private final Map<Session, Client> clients = new ConcurrentHashMap<>();
    private final Map<String, Integer> countByUser = new HashMap<>();
    private volatile @Nullable Crossing crossing;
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

    @Nullable
    Crossing crossing() {
        return crossing;
    }

    /** Tells it of every subscription, and from then on of each change. Takes null for none. */
    void cross(@Nullable Crossing next) {
        crossing = next;
        for (Client client : clients()) {
            synchronized (client) {
                tellCrossing(client, List.of(), 0);
            }
        }
    }

    /** Under the client's lock, after the change. */
    private void tellCrossing(Client client, List<Entry> changed, int change) {
        Crossing current = crossing;
        if (current != null && current.equals(client.toldOf)) {
            changed.forEach(entry -> current.wanted(entry.want(), change));
        } else if (current != null) {
            client.entries.values().forEach(entry -> current.wanted(entry.want(), 1));
        }
        client.toldOf = current;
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

    /** Every subscription, by client and inbox. A reader that stops early pays only for the clients that it has reached. */
    Stream<Entry> all() {
        List<Map.Entry<Long, Client>> ordered = clients().stream()
                .flatMap(client -> client.order().stream().mapToObj(order -> Map.entry(order, client)))
                .sorted(Map.Entry.comparingByKey())
                .toList();
        return ordered.stream()
                .flatMap(each ->
                        each.getValue().snapshot().stream().sorted(Comparator.comparing(Entry::route, Route.BY_INBOX)));
    }

    /** Those that would get a message on this topic, if it passed their filters. */
    Stream<Route> on(String topic) {
        Matches matches = new Matches();
        byte[] bytes = Utf8.encode(topic);
        matches.topic.pointAt(bytes, 0, bytes.length);
        matches.find(index);
        return Stream.concat(
                        Arrays.stream(matches.routes, 0, matches.count),
                        Stream.ofNullable(engines.current()).flatMap(filtering -> filtering.on(matches.topic).stream()))
                .filter(route -> route.mayRead(matches.topic))
                .sorted(Route.BY_INBOX);
    }

    /** Adds all or none, and returns the patterns of the ids that are new. */
    List<TopicPattern> add(Client client, int inbox, int flags, Collection<Wish> wishes) {
        synchronized (client) {
            if (closed) {
                throw ErrorCode.UNAVAILABLE.because("The hub's broker has stopped.");
            }
            if (!wishes.stream().allMatch(wish -> engines.serves(wish.condition()))) {
                throw engines.absence();
            }
            List<Wish> fresh = wishes.stream()
                    .filter(wish -> client.session.isOpen() && !client.entries.containsKey(wish.id()))
                    .toList();
            reserve(client.session.principal().user(), fresh);
            List<Entry> entries =
                    fresh.stream().map(wish -> client.add(wish, inbox, flags)).toList();
            withConditions(entries, (entry, condition) -> condition.owner().link(entry, condition));
            plainByPattern(entries).forEach(this::link);
            tellCrossing(client, entries, 1);
            return fresh.stream().map(Wish::pattern).toList();
        }
    }

    private synchronized void reserve(String user, List<Wish> wishes) {
        long bytes = wishes.stream().mapToLong(Wish::weight).sum();
        checkCount(countByUser.getOrDefault(user, 0) + wishes.size());
        checkRoom(bytes);
        account(user, wishes.size(), bytes);
    }

    synchronized void checkRoom(long bytes) {
        if (usedBytes + bytes > budgetBytes) {
            throw ErrorCode.LIMIT.because(
                    "The hub's subscriptions may take %d bytes (subscriptionBudgetBytes).".formatted(budgetBytes));
        }
    }

    synchronized void checkCount(int ofOneUser) {
        if (ofOneUser > maxPerUser) {
            throw ErrorCode.LIMIT.because(
                    "A user may have %d subscriptions (maxSubscriptionsPerUser).".formatted(maxPerUser));
        }
    }

    private synchronized void account(String user, int more, long bytes) {
        countByUser.merge(user, more, Integer::sum);
        countByUser.remove(user, 0);
        count += more;
        usedBytes += bytes;
    }

    private static void withConditions(List<Entry> entries, BiConsumer<Entry, Condition> action) {
        for (Entry entry : entries) {
            if (entry.condition() != null) {
                action.accept(entry, entry.condition());
            }
        }
    }

    /** Each pattern's array is then copied once, however many of its routes change. */
    private static Collection<List<Route>> plainByPattern(List<Entry> entries) {
        return entries.stream()
                .filter(entry -> entry.condition() == null)
                .map(Entry::route)
                .collect(Collectors.groupingBy(route -> route.pattern().text()))
                .values();
    }

    /** Takes routes of one pattern and inbox. */
    private synchronized void link(List<Route> routes) {
        Route first = routes.getFirst();
        Route[] old = Objects.requireNonNullElseGet(index.get(first.pattern()), () -> new Route[0]);
        int found = Arrays.binarySearch(old, first, Route.BY_INBOX);
        List<Route> grown = new ArrayList<>(Arrays.asList(old));
        grown.addAll(found < 0 ? -found - 1 : found + 1, routes);
        index.put(first.pattern(), grown.toArray(Route[]::new));
    }

    /** Returns the patterns of those that existed. */
    List<TopicPattern> remove(Client client, Collection<Integer> ids) {
        List<Entry> removed;
        List<Entry> lastOnRoutes;
        synchronized (client) {
            removed = ids.stream()
                    .map(client.entries::remove)
                    .filter(Objects::nonNull)
                    .toList();
            plainByPattern(removed).forEach(this::unlink);
            tellCrossing(client, removed, -1);
            withConditions(removed, (entry, condition) -> condition.owner().unlink(entry, condition));
            lastOnRoutes = removed.stream().filter(client::leave).toList();
            account(
                    client.session.principal().user(),
                    -removed.size(),
                    -removed.stream().mapToLong(Entry::weight).sum());
        }
        lastOnRoutes.forEach(entry -> entry.route().inbox.release());
        return removed.stream().map(Entry::pattern).toList();
    }

    /** Takes routes of one pattern and client. */
    private synchronized void unlink(List<Route> routes) {
        Route first = routes.getFirst();
        List<Route> left = new ArrayList<>(Arrays.asList(requireNonNull(index.get(first.pattern()))));
        Set<Route> gone = Set.copyOf(routes);
        left.removeIf(route -> route.client == first.client && gone.contains(route));
        if (left.isEmpty()) {
            index.remove(first.pattern());
        } else {
            index.put(first.pattern(), left.toArray(Route[]::new));
        }
    }

    /** Whether that subscription is there, and its engine too. */
    boolean serves(Client client, int id) {
        synchronized (client) {
            Entry entry = client.entries.get(id);
            return entry != null && engines.serves(entry.condition());
        }
    }

    /** Removes those of a client's subscriptions whose engine has gone, and returns their patterns. */
    List<TopicPattern> forgetUnserved(Client client) {
        return remove(
                client,
                client.snapshot().stream()
                        .filter(entry -> !engines.serves(entry.condition()))
                        .map(Entry::id)
                        .toList());
    }

    /** Forgets a client, and returns the patterns that it had. */
    List<TopicPattern> forget(Client client) {
        clients.remove(client.session);
        return remove(client, client.snapshot().stream().map(Entry::id).toList());
    }
}
