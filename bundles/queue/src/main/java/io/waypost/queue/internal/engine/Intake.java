package io.waypost.queue.internal.engine;

import io.waypost.WaypostException;
import io.waypost.bytes.ByteReader;
import io.waypost.bytes.ByteWriter;
import io.waypost.peer.Located;
import io.waypost.queued.Entry;
import io.waypost.queued.QueueNames;
import io.waypost.queued.QueueSettings;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.IntSupplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Accepts messages into queues, or refuses them having changed nothing. */
public final class Intake {

    private static final int SLACK_WHILE_CONSUMING = 16;

    /** Whether a queue would keep a publication, and what else is worth knowing. */
    public record Outlook(boolean kept, String remark) {}

    private final Catalog catalog;
    private final Round round;
    private final Repeats onDisk;
    private final Repeats inMemory;

    /** The users without an account who have connected, and so can own mailboxes. */
    private final Set<String> owners = new HashSet<>();

    Intake(Catalog catalog) {
        this.catalog = catalog;
        this.round = catalog.round;
        this.onDisk = new Repeats(round, round.disk);
        this.inMemory = new Repeats(round, round.memory);
        round.disk.forEach(
                Keys.OWNER.of(), (key, value) -> owners.add(Keys.rest(key, 0).readText()));
    }

    public void addOwner(String user) {
        if (owners.add(user)) {
            round.define(Keys.OWNER.start().writeText(user).toArray(), new byte[0]);
        }
    }

    public boolean hasOwner(String user) {
        return owners.contains(user);
    }

    /** Returns how many it has stored, which is none if the key has been seen. */
    public int put(Put put) {
        StoredQueue queue = catalog.find(put.name()).orElse(null);
        Shelf shelf = queue == null ? round.disk : queue.shelf;
        Repeats repeats = shelf.equals(round.disk) ? onDisk : inMemory;
        String user = put.caller().user();
        Producer.Outcome earlier = repeats.outcomeOf(user, put.serial());
        if (earlier != Producer.Outcome.NEW) {
            return earlier == Producer.Outcome.STORED ? put.entries().size() : 0;
        }
        boolean keyed = !put.key().isEmpty();
        if (keyed && queue != null && repeats.hasSeen(queue, put.key())) {
            repeats.add(user, put.serial(), Producer.Outcome.KEY_SEEN);
            return 0;
        }
        long bytes = 0;
        for (Entry entry : put.entries()) {
            bytes += entry.message().size();
        }
        shelf.checkRoom(bytes);
        if (queue == null) {
            queue = catalog.open(put.name(), put.caller(), QueueSettings.DEFAULTS);
        }
        queue.checkCaps(put.entries().size(), bytes);
        shelf.accept(bytes);
        put.entries().forEach(queue::add);
        repeats.add(user, put.serial(), Producer.Outcome.STORED);
        if (keyed) {
            repeats.add(queue, put.key());
        }
        return put.entries().size();
    }

    /**
     * Stores what a queue of another hub hands on, if its mark here is the expected one. It must have a round of its own.
     * Returns the mark as it is then.
     */
    public Mark takeOver(String source, Mark expected, Mark next, Put put) {
        Mark current = catalog.find(put.name())
                .map(queue -> queue.shelf.store.get(markKey(queue, source)))
                .map(value -> Mark.read(ByteReader.of(value)))
                .orElse(expected);
        if (!current.equals(expected)) {
            return current;
        }
        put(put);
        StoredQueue queue = catalog.require(put.name());
        queue.shelf.changes.put(
                markKey(queue, source), next.writeTo(new ByteWriter()).toArray());
        return next;
    }

    private static byte[] markKey(StoredQueue queue, String source) {
        return Keys.MARK.start(queue.id).writeText(source).toArray();
    }

    /** Adds a publication to each of those queues that is still there, or to none. */
    public void publish(Collection<Long> queueIds, Entry entry, byte @Nullable [] witness) {
        once(witness, () -> addToAll(queueIds, entry));
        round.breathe();
    }

    /** Stores nothing if the witness is on disk, and else writes it with what is stored. Returns the count, or 0. */
    public int once(byte @Nullable [] witness, IntSupplier storing) {
        if (witness != null && round.disk.store.get(witness) != null) {
            return 0;
        }
        int count = storing.getAsInt();
        if (witness != null) {
            round.define(witness, new byte[0]);
        }
        return count;
    }

    private int addToAll(Collection<Long> queueIds, Entry entry) {
        List<StoredQueue> queues = find(queueIds);
        long size = entry.message().size();
        for (StoredQueue queue : queues) {
            if (overflows(queue, size)) {
                catalog.giveUp(queue);
            }
            checkRoom(queue, size, queues.size());
        }
        for (StoredQueue queue : queues) {
            queue.shelf.accept(size);
            queue.add(entry);
        }
        round.spend(size * queues.size());
        return queues.size();
    }

    private List<StoredQueue> find(Collection<Long> queueIds) {
        List<StoredQueue> queues = new ArrayList<>(queueIds.size());
        queueIds.forEach(id -> catalog.find(id).ifPresent(queues::add));
        return queues;
    }

    private static void checkRoom(StoredQueue queue, long size, int copies) {
        if (!QueueNames.isGateways(queue.name().text())) {
            queue.checkCaps(1, size);
        }
        queue.shelf.checkRoom(size * copies);
    }

    /** A gateway's client must not stop publishers by sleeping. One that is consuming is given room to catch up. */
    private static boolean overflows(StoredQueue queue, long size) {
        if (!QueueNames.isGateways(queue.name().text())) {
            return false;
        }
        QueueSettings settings = queue.definition().settings();
        long slack = queue.hasConsumers() ? SLACK_WHILE_CONSUMING : 1;
        return queue.size() / slack >= settings.maxMessages()
                || (queue.counts.bytes + size) / slack > settings.maxBytes();
    }

    /** What {@link #publish} would do with a message of that size, by the queues' ids. It changes nothing. */
    public Map<Long, Outlook> outlooks(Collection<Long> queueIds, long size) {
        List<StoredQueue> queues = find(queueIds);
        try {
            queues.forEach(queue -> checkRoom(queue, size, queues.size()));
        } catch (WaypostException e) {
            Outlook refused =
                    new Outlook(false, "No queue would keep it, and the publisher would be told. " + e.getMessage());
            return queues.stream().collect(Collectors.toMap(queue -> queue.id, queue -> refused));
        }
        return queues.stream().collect(Collectors.toMap(queue -> queue.id, queue -> outlookOf(queue, size)));
    }

    private static Outlook outlookOf(StoredQueue queue, long size) {
        if (overflows(queue, size)) {
            return new Outlook(false, "The queue is full, and all of it would become dead letters.");
        }
        String forwarding = queue.groups.stream()
                .filter(group -> Located.parse(group.name).isPresent())
                .map(group -> " It forwards to %s, for which %d wait.".formatted(group.name, group.depth()))
                .collect(Collectors.joining());
        String state = queue.definition().paused()
                ? "The queue is paused."
                : queue.hasConsumers() ? "" : "The queue has no consumer just now.";
        return new Outlook(true, (state + forwarding).strip());
    }

    void sweep() {
        onDisk.sweep();
        inMemory.sweep();
    }
}
