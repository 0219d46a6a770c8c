package io.waypost.queue.internal.engine;

import io.waypost.ErrorCode;
import io.waypost.WaypostException;
import io.waypost.dispatcher.access.Principal;
import io.waypost.queue.Caller;
import io.waypost.queue.Name;
import io.waypost.queued.Entry;
import io.waypost.queued.QueueSettings;
import io.waypost.text.Printable;
import io.waypost.topic.TopicPattern;
import java.util.List;
import java.util.Optional;

/** What operators do to queues. Each call must have a round of its own. */
public final class Management {

    /**
     * How far one step of a long job has come.
     *
     * @param next where the next step starts, or {@code end} if there is nothing left
     */
    public record Step(long count, long next, long end) {}

    private final Catalog catalog;
    private final Round round;

    Management(Catalog catalog) {
        this.catalog = catalog;
        this.round = catalog.round;
    }

    /** Makes a queue or changes its settings, and adds any of those groups that it lacks. Returns whether it is new. */
    public boolean create(Name name, Caller caller, QueueSettings settings, List<String> groups) {
        boolean isNew = catalog.find(name).isEmpty();
        StoredQueue queue = catalog.open(name, caller, settings);
        Definition old = queue.definition();
        QueueSettings merged = old.settings().and(settings);
        if (merged.isInMemory() != old.settings().isInMemory()) {
            throw ErrorCode.INVALID.because(
                    "The %s is %s, and that cannot change. Export it, delete it and make it anew."
                            .formatted(name, old.settings().isInMemory() ? "in memory" : "on disk"));
        }
        groups.forEach(group -> catalog.open(queue, group, caller.user()));
        if (!merged.equals(old.settings())) {
            queue.redefine(new Definition(name, old.creator(), merged, old.paused()));
        }
        return isNew;
    }

    /** Returns whether that is a change. */
    public boolean setPaused(Name name, boolean paused) {
        StoredQueue queue = catalog.require(name);
        Definition old = queue.definition();
        if (paused != old.paused()) {
            queue.redefine(new Definition(name, old.creator(), old.settings(), paused));
            if (paused) {
                queue.groups.forEach(group -> group.rota.takers().forEach(Taker::recallBuffered));
            }
        }
        return paused != old.paused();
    }

    /** Returns whether it is new. */
    public boolean bind(Name name, Caller caller, TopicPattern pattern, String filter, Principal creator) {
        StoredQueue queue = catalog.open(name, caller, QueueSettings.DEFAULTS);
        return catalog.bind(queue, new Binding(queue.id, name.text(), pattern, filter, creator));
    }

    /** Ends those of that pattern, or only the one with that filter, and returns how many. */
    public int unbind(Name name, TopicPattern pattern, Optional<String> filter) {
        StoredQueue queue = catalog.require(name);
        List<Binding> named = queue.bindings.values().stream()
                .filter(binding -> binding.pattern().equals(pattern)
                        && filter.map(binding.filter()::equals).orElse(true))
                .toList();
        named.forEach(binding -> catalog.unbind(queue, binding));
        return named.size();
    }

    public long purge(Name name) {
        return catalog.require(name).purge();
    }

    public long delete(Name name) {
        return catalog.delete(catalog.require(name));
    }

    static Group groupOf(StoredQueue queue, String name) {
        return queue.group(name).orElseThrow(() -> queue.name().absenceOf(name));
    }

    public String creatorOf(Name name, String group) {
        return groupOf(catalog.require(name), group).creator;
    }

    /**
     * Settles what a group owes, and deletes it once that is nothing. The last group leaves its messages to wait for
     * another. Returns how many are left for a further call.
     */
    public long deleteGroup(Name name, String groupName) {
        StoredQueue queue = catalog.require(name);
        Group group = groupOf(queue, groupName);
        String reason = "The group %s of the %s has been deleted.".formatted(Printable.quote(groupName), queue);
        Catalog.dismissConsumers(group, reason);
        long offset = group.owed.next(0);
        for (; queue.groups.size() > 1 && offset < queue.counts.tail; offset = group.owed.next(offset)) {
            if (!round.hasTime()) {
                return group.depth();
            }
            Page page = queue.log.pageOf(offset);
            group.pass(offset);
            queue.releaseIfSettled(offset, page, page.entry(offset).message().size());
            round.spend(0);
        }
        catalog.delete(group, reason);
        return 0;
    }

    /**
     * Moves dead letters back to the tail of their queue, each for the group that gave it up.
     *
     * @param before the offset to stop at, so that one which fails again is not replayed again
     */
    public Step replay(Name name, Selector selector, long from, long before, long most) {
        StoredQueue source = catalog.require(name);
        StoredQueue dead = catalog.find(name.deadLetters()).orElse(null);
        if (dead == null) {
            return new Step(0, 0, 0);
        }
        long end = Math.min(before, dead.counts.tail);
        long count = 0;
        long offset = dead.log.kept.next(from);
        for (; offset < end && count < most && round.hasTime(); offset = dead.log.kept.next(offset + 1)) {
            Page page = dead.log.pageOf(offset);
            round.spend(0);
            if (!dead.isLeased(offset)
                    && selector.test().test(page.entry(offset).message())) {
                try {
                    revive(page.entry(offset), source);
                } catch (WaypostException full) {
                    if (count == 0) {
                        throw full;
                    }
                    break;
                }
                dead.drop(offset, page);
                count++;
            }
            round.watchClock();
        }
        return new Step(count, Math.min(offset, end), end);
    }

    private static void revive(Entry letter, StoredQueue source) {
        int size = letter.message().size();
        source.checkCaps(1, size);
        source.shelf.checkRoom(size);
        source.shelf.accept(size);
        Optional.ofNullable(letter.deadLetter())
                .flatMap(fate -> source.group(fate.group()))
                .ifPresentOrElse(group -> source.addFor(group, letter.as(null)), () -> source.add(letter.as(null)));
    }
}
