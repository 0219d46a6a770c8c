package io.waypost.queue.internal.engine;

import io.waypost.queued.Entry;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.LongPredicate;

/** One queue as the documentation describes it, in lists, with no thought of speed. */
final class Reference {

    static final int MAX_ATTEMPTS = 3;
    static final int MAX_MESSAGES = 3000;
    static final int LEASE_TICKS = 8;
    static final int BACK_OFF_TICKS = 1;

    /** One message in the queue. A replayed one is another, with the same number. */
    static final class Item {

        final long number;
        final long due;
        final long expires;

        Item(long number, long due, long expires) {
            this.number = number;
            this.due = due;
            this.expires = expires;
        }
    }

    /** What one group has to do about one message. */
    static final class Debt {

        final String group;
        final Item item;
        int attempts;
        int failures;
        Object holder;
        long until;

        Debt(String group, Item item) {
            this.group = group;
            this.item = item;
        }
    }

    record Dead(long number, String group, int attempts) {}

    final List<Item> kept = new ArrayList<>();
    final List<Item> delayed = new ArrayList<>();
    final Map<String, Map<Item, Debt>> groups = new LinkedHashMap<>();
    final List<Dead> dead = new ArrayList<>();
    final Set<String> keys = new HashSet<>();
    boolean paused;
    long ticks;

    boolean hasRoom(int more) {
        return kept.size() + delayed.size() + more <= MAX_MESSAGES;
    }

    void put(Item item) {
        if (item.due != Entry.UNSET) {
            delayed.add(item);
        } else {
            append(item, groups.keySet());
        }
    }

    private void append(Item item, Set<String> to) {
        kept.add(item);
        to.forEach(group -> groups.get(group).put(item, new Debt(group, item)));
    }

    void openGroup(String name) {
        if (groups.putIfAbsent(name, new LinkedHashMap<>()) == null) {
            kept.forEach(item -> groups.get(name).put(item, new Debt(name, item)));
        }
    }

    void deleteGroup(String name) {
        if (groups.size() > 1) {
            List.copyOf(groups.get(name).values()).forEach(this::settle);
        }
        groups.remove(name);
    }

    /** What a consumer of that group with that filter is to get next. */
    Optional<Debt> next(String group, LongPredicate filter) {
        return groups.get(group).values().stream()
                .filter(debt -> !paused && debt.holder == null && debt.until <= ticks && filter.test(debt.item.number))
                .findFirst();
    }

    void lease(Debt debt, Object holder) {
        debt.holder = holder;
        debt.attempts++;
        extend(debt);
    }

    void extend(Debt debt) {
        debt.until = ticks + LEASE_TICKS + 1;
    }

    boolean owes(Debt debt) {
        return groups.containsKey(debt.group) && groups.get(debt.group).get(debt.item) == debt;
    }

    List<Debt> debts() {
        return groups.values().stream()
                .flatMap(debts -> debts.values().stream())
                .toList();
    }

    void settle(Debt debt) {
        debt.holder = null;
        groups.get(debt.group).remove(debt.item);
        if (groups.values().stream().noneMatch(debts -> debts.containsKey(debt.item))) {
            kept.remove(debt.item);
        }
    }

    void reject(Debt debt) {
        dead.add(new Dead(debt.item.number, debt.group, debt.attempts));
        settle(debt);
    }

    void fail(Debt debt) {
        debt.holder = null;
        debt.until = ticks + ((long) BACK_OFF_TICKS << debt.failures) + 1;
        if (++debt.failures == MAX_ATTEMPTS) {
            reject(debt);
        }
    }

    void free(Debt debt) {
        debt.holder = null;
        debt.until = 0;
    }

    void tick() {
        ticks++;
        debts().stream()
                .filter(debt -> debt.holder != null && debt.until <= ticks)
                .forEach(this::fail);
    }

    /** While nothing is leased. */
    void passTimeTo(long millis) {
        delayed.sort(Comparator.comparingLong(item -> item.due));
        while (!delayed.isEmpty() && delayed.get(0).due <= millis) {
            append(delayed.remove(0), groups.keySet());
        }
        kept.stream()
                .filter(item -> item.expires != Entry.UNSET && item.expires <= millis)
                .toList()
                .forEach(this::expire);
    }

    private void expire(Item item) {
        List<Debt> open = groups.values().stream()
                .map(debts -> debts.get(item))
                .filter(Objects::nonNull)
                .toList();
        if (open.size() < groups.size()) {
            open.forEach(this::reject);
            return;
        }
        dead.add(new Dead(
                item.number,
                "",
                open.stream().mapToInt(debt -> debt.attempts).max().orElse(0)));
        open.forEach(this::settle);
        kept.remove(item);
    }

    void replay(Dead letter) {
        dead.remove(letter);
        append(
                new Item(letter.number, Entry.UNSET, Entry.UNSET),
                groups.containsKey(letter.group) ? Set.of(letter.group) : groups.keySet());
    }

    void purge() {
        debts().forEach(this::free);
        groups.values().forEach(Map::clear);
        kept.clear();
        delayed.clear();
    }
}
