package io.waypost.queue.internal.engine;

import io.waypost.bytes.ByteReader;
import io.waypost.queue.Name;
import io.waypost.queued.QueueSettings;
import io.waypost.store.Store;
import io.waypost.wire.Installation;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Makes the queues in a salvaged store agree with the messages that are left. Where it must guess, it repeats a message. */
public final class Mending {

    private static final QueueLimits NO_LIMITS = new QueueLimits(
            Integer.MAX_VALUE, Integer.MAX_VALUE, 0, Long.MAX_VALUE, 0, 0, Integer.MAX_VALUE, ExternalNames.NONE);

    private final Catalog catalog;
    private final Round round;
    private final Consumer<String> remarks;

    public Mending(Store store, Consumer<String> remarks) {
        this.round = new Round(store, new MemoryStore(() -> 0), () -> NO_LIMITS, System.currentTimeMillis());
        this.catalog = new Catalog(round, new BindingListener() {});
        this.remarks = remarks;
    }

    public void run() {
        dropSuperseded();
        new Loader(catalog).load();
        adoptOrphans(Keys.PAGE);
        adoptOrphans(Keys.DELAYED);
        List<StoredQueue> queues = catalog.all().stream()
                .filter(queue -> queue.shelf.equals(round.disk))
                .sorted(Comparator.comparing(queue -> queue.name().text()))
                .toList();
        long lost = queues.stream().mapToLong(this::mend).sum();
        round.commit();
        remarks.accept("Queues and mailboxes: %d. Messages salvaged: %d. Messages known to be lost: %s."
                .formatted(
                        queues.size(),
                        queues.stream().mapToLong(StoredQueue::size).sum(),
                        lost == 0 ? "none" : "up to " + lost));
    }

    /** A salvage can bring back what was deleted. Of two with one name, that is the one with the lower id. */
    private void dropSuperseded() {
        Map<Name, Long> queues = new HashMap<>();
        round.disk.forEach(
                Keys.DEFINITION.of(),
                (key, value) -> Optional.ofNullable(
                                queues.put(Definition.decode(value).name(), Keys.number(key, 0)))
                        .ifPresent(older -> Keys.OF_A_QUEUE.forEach(kind -> round.disk.clear(kind.of(older)))));
        Map<List<Object>, byte[]> groups = new HashMap<>();
        round.disk.forEach(
                Keys.GROUP.of(),
                (key, value) -> Optional.ofNullable(groups.put(
                                List.of(
                                        Keys.number(key, 0),
                                        ByteReader.of(value).readText()),
                                key))
                        .ifPresent(round.disk.changes::delete));
        round.commit();
    }

    /** They may have been anyone's mail, so they go to the administrator's. */
    private void adoptOrphans(Keys kind) {
        round.disk.store.scan(kind.of(), Keys.after(kind.of()), (key, value) -> {
            long id = Keys.number(key, 0);
            if (catalog.find(id).isEmpty()) {
                Name name = Name.mailbox(Installation.ADMINISTRATOR + "/salvaged-" + id);
                Definition definition = Definition.first(name, Installation.ADMINISTRATOR, QueueSettings.DEFAULTS);
                Stream.of(Keys.OFFSETS, Keys.GROUP, Keys.BINDING, Keys.RETRY)
                        .forEach(other -> round.disk.clear(other.of(id)));
                catalog.enter(id, definition).redefine(definition);
                remarks.accept("The name of a queue is lost. Its messages are in the %s.".formatted(name));
            }
            return true;
        });
    }

    /** Returns how many messages it may have lost. */
    private long mend(StoredQueue queue) {
        Counts counts = queue.counts;
        long delayedBefore = counts.delayed;
        long[] next = {0};
        long[] lost = {0};
        counts.bytes = 0;
        counts.delayed = 0;
        round.disk.forEach(Keys.PAGE.of(queue.id), (key, value) -> {
            Page page = Page.decode(value);
            lost[0] += drop(queue, next[0], page.first);
            keep(queue, page);
            next[0] = page.last + 1;
        });
        counts.tail = Stream.concat(
                        Stream.of(queue.log.kept),
                        queue.groups.stream().flatMap(group -> Stream.of(group.owed, group.fresh)))
                .mapToLong(Offsets::end)
                .reduce(Math.max(counts.tail, next[0]), Math::max);
        lost[0] += drop(queue, next[0], counts.tail);
        round.disk.forEach(Keys.DELAYED.of(queue.id), (key, value) -> {
            counts.delayed++;
            counts.bytes += Timers.decode(value).message().size();
            counts.nextDue = Math.min(counts.nextDue, Keys.number(key, 1));
            counts.delaySerial = Math.max(counts.delaySerial, Keys.number(key, 2) + 1);
        });
        queue.changed();
        long missing = lost[0] + Math.max(0, delayedBefore - counts.delayed);
        if (missing > 0) {
            remarks.accept("The %s has lost up to %d, and has %d.".formatted(queue, missing, queue.size()));
        }
        return missing;
    }

    /** Returns how many of those offsets were kept. */
    private static long drop(StoredQueue queue, long from, long to) {
        for (Group group : queue.groups) {
            for (Offsets set : List.of(group.owed, group.fresh)) {
                for (long offset = set.next(from); offset < to; offset = set.next(offset)) {
                    group.pass(offset);
                }
            }
        }
        long count = 0;
        for (long offset = queue.log.kept.next(from); offset < to; offset = queue.log.kept.next(offset)) {
            queue.log.kept.remove(offset);
            count++;
        }
        return count;
    }

    /** A page is there only while something in it is kept, and a message is kept only while some group owes it. */
    private static void keep(StoredQueue queue, Page page) {
        boolean forgotten = !queue.log.keepsAny(page.first, page.last);
        for (long offset = page.first; offset <= page.last; offset++) {
            boolean owed = false;
            for (Group group : queue.groups) {
                if (group.owed.contains(offset)) {
                    owed = true;
                } else {
                    group.fresh.remove(offset);
                }
            }
            if (owed || forgotten || queue.log.kept.contains(offset)) {
                queue.log.kept.add(offset);
                queue.counts.bytes += page.entry(offset).message().size();
                for (Group group : owed ? List.<Group>of() : queue.groups) {
                    group.owed.add(offset);
                }
            }
        }
        queue.timers.watch(page, page.earliestExpiry);
    }
}
