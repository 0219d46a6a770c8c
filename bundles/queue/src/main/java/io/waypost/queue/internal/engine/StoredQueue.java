package io.waypost.queue.internal.engine;

import io.waypost.ErrorCode;
import io.waypost.queue.Name;
import io.waypost.queued.DeadLetter;
import io.waypost.queued.Entry;
import io.waypost.queued.QueueNames;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;

/** One queue or mailbox: its messages, and the groups that have yet to settle them. */
final class StoredQueue {

    final long id;

    /** Stays the same for as long as its offsets keep their meaning. */
    final long life;

    final Round round;
    final Shelf shelf;
    final Counts counts = new Counts();
    final Log log;
    final Timers timers;
    final List<Group> groups = new ArrayList<>(1);
    final Map<Binding.Key, Binding> bindings = new LinkedHashMap<>(0);

    /** The tick when it last changed. */
    long lastUsed;

    private final Catalog catalog;
    private Definition definition;
    private long maxMessages;
    private long maxBytes;
    private long timeToLive;
    private boolean changed;
    private boolean grown;

    /** The group that was last found to owe a message, and is likely to owe the next. */
    private int laggard;

    StoredQueue(Catalog catalog, long id, Definition definition) {
        this.catalog = catalog;
        this.id = id;
        this.life =
                definition.settings().isInMemory() ? ThreadLocalRandom.current().nextLong() : id;
        this.round = catalog.round;
        this.shelf = definition.settings().isInMemory() ? round.memory : round.disk;
        this.definition = definition;
        this.log = new Log(this);
        this.timers = new Timers(this);
        this.lastUsed = round.ticks;
        adopt(definition);
    }

    /** Stores nothing. */
    void adopt(Definition next) {
        definition = next;
        maxMessages = next.settings().maxMessages();
        maxBytes = next.settings().maxBytes();
        timeToLive = next.settings().timeToLive().toMillis();
    }

    Definition definition() {
        return definition;
    }

    Name name() {
        return definition.name();
    }

    /** Definitions are on disk even for a queue in memory. */
    void redefine(Definition next) {
        adopt(next);
        round.define(Keys.DEFINITION.of(id), next.encode());
        groups.forEach(round::wake);
    }

    void changed() {
        if (!changed) {
            changed = true;
            lastUsed = round.ticks;
            round.changed.add(this);
        }
    }

    Optional<Group> group(String name) {
        return groups.stream().filter(group -> group.name.equals(name)).findFirst();
    }

    boolean hasConsumers() {
        for (Group group : groups) {
            if (group.rota.size() > 0) {
                return true;
            }
        }
        return false;
    }

    /** The messages that count against its cap. */
    long size() {
        return log.depth() + counts.delayed;
    }

    /** Fails unless it is within its caps with so much more. */
    void checkCaps(int messages, long bytes) {
        if (maxMessages > 0 && size() + messages > maxMessages) {
            throw ErrorCode.FULL.because("The %s is full for %d more: it has %d, and may have %d (maxMessages)."
                    .formatted(this, messages, size(), maxMessages));
        }
        long cap = name().isMailbox() ? round.limits().maxMailboxBytes() : maxBytes;
        if (cap > 0 && counts.bytes + bytes > cap) {
            throw ErrorCode.FULL.because("The %s has no room for %d more bytes: it has %d, and may have %d (%s)."
                    .formatted(this, bytes, counts.bytes, cap, name().isMailbox() ? "maxMailboxBytes" : "maxBytes"));
        }
    }

    /** Takes a new message, at once or when it is due. */
    void add(Entry entry) {
        if (entry.due() > round.millis) {
            timers.delay(aged(entry));
            changed();
        } else {
            append(aged(entry));
        }
    }

    private Entry aged(Entry entry) {
        return timeToLive == 0 || entry.expires() != Entry.UNSET
                ? entry
                : entry.timed(entry.due(), Math.max(entry.due(), round.millis) + timeToLive);
    }

    /** Takes a message that only one group has not seen through. */
    void addFor(Group only, Entry entry) {
        long offset = append(aged(entry));
        groups.stream().filter(group -> !group.equals(only)).forEach(group -> group.pass(offset));
    }

    long append(Entry entry) {
        changed();
        if (!grown) {
            grown = true;
            round.grown.add(this);
        }
        return log.append(entry);
    }

    void wakeGroups() {
        grown = false;
        groups.forEach(round::wake);
    }

    /** Lets a message go, unless a group has yet to settle it. */
    void releaseIfSettled(long offset, Page page, int size) {
        changed();
        for (int i = 0; i < groups.size(); i++) {
            int index = (laggard + i) % groups.size();
            if (groups.get(index).owed.contains(offset)) {
                laggard = index;
                return;
            }
        }
        log.remove(offset, page, size);
    }

    boolean isLeased(long offset) {
        return groups.stream().anyMatch(group -> group.hasLeased(offset));
    }

    /** Deletes a message that nobody has leased. */
    void drop(long offset, Page page) {
        groups.forEach(group -> group.pass(offset));
        releaseIfSettled(offset, page, page.entry(offset).message().size());
    }

    /** Takes a message away from every group, but for one whose consumer has it just now, or that the round has no time for. */
    void expire(long offset, Page page) {
        Entry entry = page.entry(offset);
        List<Group> waiting = groups.stream()
                .filter(group -> group.owed.contains(offset) && !group.hasLeased(offset))
                .toList();
        String reason = "It expired at %s.".formatted(Instant.ofEpochMilli(entry.expires()));
        if (waiting.size() == groups.size()) {
            bury(
                    entry,
                    new DeadLetter(
                            "",
                            reason,
                            waiting.stream()
                                    .mapToInt(group -> group.attemptsAt(offset))
                                    .max()
                                    .orElse(0)));
            waiting.forEach(group -> group.pass(offset));
        } else {
            for (Iterator<Group> each = waiting.iterator(); each.hasNext() && round.hasTime(); ) {
                Group group = each.next();
                bury(entry, new DeadLetter(group.name, reason, group.attemptsAt(offset)));
                group.pass(offset);
            }
        }
        releaseIfSettled(offset, page, entry.message().size());
        counts.expired += log.kept.contains(offset) ? 0 : 1;
    }

    /** Adds a dead letter, which no cap refuses. A mailbox or a dead-letter queue only counts it. */
    void bury(Entry entry, DeadLetter fate) {
        counts.deadLettered++;
        countDead(entry);
        round.spend(entry.message().size());
        changed();
        if (keepsDeadLetters()) {
            catalog.deadLettersOf(this).add(entry.as(fate));
        }
    }

    void countDead(Entry entry) {
        catalog.deaths.merge(entry.hasExpired(round.millis) ? Catalog.EXPIRED : Catalog.FAILED, 1L, Long::sum);
    }

    boolean keepsDeadLetters() {
        return !name().isMailbox() && !QueueNames.holdsDeadLetters(name().text());
    }

    /** Deletes every message, in a round of its own, and returns how many there were. */
    long purge() {
        long count = size();
        groups.forEach(Group::clear);
        log.clear();
        timers.clear();
        shelf.changes.frees(counts.bytes + count * Page.KEY_BYTES);
        shelf.changes.sync();
        counts.bytes = 0;
        changed();
        return count;
    }

    /** For one that has no messages left. Leaves nothing of them in its store. */
    void erase() {
        log.kept.forget();
        save();
        shelf.changes.delete(Keys.COUNTS.of(id));
        round.changed.remove(this);
        round.timed.remove(this);
    }

    void save() {
        changed = false;
        log.save(shelf.changes);
        groups.forEach(group -> group.save(shelf.changes));
        counts.save(id, shelf.changes);
        timers.saved();
    }

    @Override
    public String toString() {
        return name().toString();
    }
}
