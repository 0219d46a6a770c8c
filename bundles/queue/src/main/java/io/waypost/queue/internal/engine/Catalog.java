package io.waypost.queue.internal.engine;

import io.waypost.ErrorCode;
import io.waypost.bytes.ByteWriter;
import io.waypost.queue.Caller;
import io.waypost.queue.Name;
import io.waypost.queued.QueueNames;
import io.waypost.queued.QueueSettings;
import io.waypost.text.Printable;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Which queues, groups and bindings there are, within their limits. */
final class Catalog {

    private static final Logger LOG = LoggerFactory.getLogger(Catalog.class);

    private static final int QUEUE_WEIGHT = 2048;
    private static final int PART_WEIGHT = 1024;

    /** A compiled filter takes about so many bytes for each character. */
    private static final int FILTER_WEIGHT = 16;

    static final String EXPIRED = "dead_letter_expired";
    static final String FAILED = "dead_letter_failed";
    private static final String SESSION_FULL = "dead_letter_session_full";

    /** The dead letters since the queues were read, by cause. */
    final Map<String, Long> deaths = new HashMap<>(Map.of(EXPIRED, 0L, FAILED, 0L, SESSION_FULL, 0L));

    final Round round;

    private final BindingListener listener;
    private final Map<Name, StoredQueue> byName = new ConcurrentHashMap<>();
    private final Map<Long, StoredQueue> byId = new HashMap<>();
    private final Map<String, Integer> countByUser = new HashMap<>();
    private final Map<String, Long> weightByUser = new HashMap<>();
    private long weight;
    private long lastId;

    Catalog(Round round, BindingListener listener) {
        this.round = round;
        this.listener = listener;
    }

    /** Of a group, a binding or a consumer. */
    static long weightOf(String filter) {
        return PART_WEIGHT + (long) FILTER_WEIGHT * filter.length();
    }

    Collection<StoredQueue> all() {
        return byId.values();
    }

    /** A view that any thread may read. */
    Set<Name> names() {
        return byName.keySet();
    }

    Optional<StoredQueue> find(long id) {
        return Optional.ofNullable(byId.get(id));
    }

    Optional<StoredQueue> find(Name name) {
        return Optional.ofNullable(byName.get(name));
    }

    StoredQueue require(Name name) {
        return find(name).orElseThrow(name::absence);
    }

    /** No user may take all of the budget, since any client needs some to consume. */
    void checkRoom(String user, long more) {
        long budget = round.limits().definitionBudgetBytes();
        if (weight + more > budget || weightByUser.getOrDefault(user, 0L) + more > budget - budget / 4) {
            throw ErrorCode.LIMIT.because(
                    "The hub's queues, groups, bindings and consumers may take %d bytes, and one user's three quarters of that (definitionBudgetBytes)."
                            .formatted(budget));
        }
    }

    void charge(String user, long more) {
        weight += more;
        weightByUser.merge(user, more, Long::sum);
        weightByUser.remove(user, 0L);
    }

    /** Makes it if it is not there. */
    StoredQueue open(Name name, Caller caller, QueueSettings ifNew) {
        StoredQueue queue = byName.get(name);
        if (queue != null) {
            return queue;
        }
        if (round.limits().external().claims(name, names())) {
            throw ErrorCode.INVALID.because("The %s is external, and takes no forwarding.".formatted(name));
        }
        caller.checkCreation(name);
        int most = round.limits().maxQueuesPerUser();
        if (countByUser.getOrDefault(caller.user(), 0) >= most) {
            throw ErrorCode.LIMIT.because(
                    "A user may have made %d queues and mailboxes (maxQueuesPerUser).".formatted(most));
        }
        checkRoom(caller.user(), QUEUE_WEIGHT);
        checkDeadLettersLast(name, ifNew.isInMemory());
        return create(Definition.first(name, caller.user(), ifNew));
    }

    private void checkDeadLettersLast(Name name, boolean inMemory) {
        Name other =
                new Name(inMemory ? QueueNames.sourceOf(name.text()) : QueueNames.deadLettersOf(name.text()), false);
        if (!name.isMailbox()
                && find(other)
                        .filter(queue -> queue.definition().settings().isInMemory() != inMemory)
                        .isPresent()) {
            throw ErrorCode.INVALID.because(
                    "A queue on disk cannot have its dead letters in memory, as the %s would with the %s. Delete that one first."
                            .formatted(name, other));
        }
    }

    StoredQueue deadLettersOf(StoredQueue source) {
        Name name = source.name().deadLetters();
        QueueSettings settings = QueueSettings.DEFAULTS.description(
                "Dead letters of " + source.name().text());
        return find(name)
                .orElseGet(() -> create(Definition.first(
                        name,
                        source.definition().creator(),
                        source.definition().settings().isInMemory() ? settings.inMemory() : settings)));
    }

    private StoredQueue create(Definition definition) {
        StoredQueue queue = enter(nextId(), definition);
        queue.redefine(definition);
        return queue;
    }

    /** Ids follow the clock, so that none is used again after its owner has been deleted. */
    long nextId() {
        lastId = Math.max(lastId + 1, round.millis);
        return lastId;
    }

    StoredQueue enter(long id, Definition definition) {
        StoredQueue queue = new StoredQueue(this, id, definition);
        byName.put(definition.name(), queue);
        byId.put(id, queue);
        countByUser.merge(definition.creator(), 1, Integer::sum);
        lastId = Math.max(lastId, id);
        charge(definition.creator(), QUEUE_WEIGHT);
        return queue;
    }

    /** In a round of its own. Returns how many messages it had. */
    long delete(StoredQueue queue) {
        long count = queue.purge();
        List.copyOf(queue.groups).forEach(group -> delete(group, "The %s has been deleted.".formatted(queue)));
        List.copyOf(queue.bindings.values()).forEach(binding -> unbind(queue, binding));
        queue.erase();
        queue.shelf.clear(Keys.IDEMPOTENCY.of(queue.id));
        queue.shelf.clear(Keys.MARK.of(queue.id));
        round.define(Keys.DEFINITION.of(queue.id), null);

        byName.remove(queue.name());
        byId.remove(queue.id);
        countByUser.compute(queue.definition().creator(), (user, made) -> made == null || made == 1 ? null : made - 1);
        charge(queue.definition().creator(), -QUEUE_WEIGHT);
        return count;
    }

    /** Turns a gateway's queue into one of dead letters, whatever its size, by giving it another name. */
    void giveUp(StoredQueue queue) {
        Definition old = queue.definition();
        Name dead = Name.queue(QueueNames.deadLettersOf(old.name().text().substring(1)));
        String reason = "%s was full, and its messages are now in the %s."
                .formatted(old.settings().description(), dead);
        LOG.warn("{}", Printable.escape(reason));
        List.copyOf(queue.bindings.values()).forEach(binding -> unbind(queue, binding));
        queue.groups.forEach(group -> dismissConsumers(group, reason));
        byName.remove(old.name());
        byName.put(dead, queue);
        queue.redefine(Definition.first(
                dead,
                old.creator(),
                QueueSettings.DEFAULTS.description(old.settings().description())));
        queue.counts.deadLettered += queue.size();
        deaths.merge(SESSION_FULL, queue.size(), Long::sum);
        queue.changed();
    }

    /** Makes it if it is not there, at the oldest message that is kept. */
    Group open(StoredQueue queue, String name, String user) {
        return queue.group(name).orElseGet(() -> {
            int most = round.limits().maxGroupsPerQueue();
            if (queue.groups.size() >= most) {
                throw ErrorCode.LIMIT.because("A queue may have %d groups (maxGroupsPerQueue).".formatted(most));
            }
            checkRoom(user, PART_WEIGHT);
            Group group = enter(queue, nextId(), name, user);
            group.owed.become(queue.log.kept);
            group.fresh.become(queue.log.kept);
            queue.changed();
            round.define(
                    Keys.GROUP.of(queue.id, group.id),
                    new ByteWriter().writeText(name).writeText(user).toArray());
            return group;
        });
    }

    Group enter(StoredQueue queue, long id, String name, String creator) {
        Group group = new Group(queue, id, name, creator);
        queue.groups.add(group);
        lastId = Math.max(lastId, id);
        charge(creator, PART_WEIGHT);
        return group;
    }

    /** What only it owed stays kept, so the caller settles that first unless it is the last. */
    void delete(Group group, String reason) {
        StoredQueue queue = group.queue;
        dismissConsumers(group, reason);
        group.clear();
        group.owed.forget();
        group.fresh.forget();
        group.save(queue.shelf.changes);
        queue.groups.remove(group);
        round.define(Keys.GROUP.of(queue.id, group.id), null);
        charge(group.creator, -PART_WEIGHT);
    }

    static void dismissConsumers(Group group, String reason) {
        for (Taker taker : group.rota.takers()) {
            taker.end(Taker.Ending.EXCUSED);
            taker.recipient.end(ErrorCode.NOT_FOUND.because(reason), true);
        }
    }

    /** Returns whether it is new. One that is there passes to this creator. */
    boolean bind(StoredQueue queue, Binding binding) {
        Binding old = queue.bindings.get(binding.key());
        if (binding.equals(old)) {
            return false;
        }
        checkRoom(binding.creator().user(), old == null ? binding.weight() : 0);
        enter(queue, binding);
        round.define(binding.storeKey(), binding.encode());
        round.afterCommit(() -> listener.bound(binding));
        if (old != null) {
            charge(old.creator().user(), -old.weight());
            round.afterCommit(() -> listener.unbound(old));
        }
        return old == null;
    }

    void enter(StoredQueue queue, Binding binding) {
        queue.bindings.put(binding.key(), binding);
        charge(binding.creator().user(), binding.weight());
    }

    void unbind(StoredQueue queue, Binding binding) {
        queue.bindings.remove(binding.key());
        charge(binding.creator().user(), -binding.weight());
        round.define(binding.storeKey(), null);
        round.afterCommit(() -> listener.unbound(binding));
    }
}
