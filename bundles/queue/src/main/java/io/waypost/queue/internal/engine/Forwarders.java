package io.waypost.queue.internal.engine;

import io.waypost.peer.Located;
import io.waypost.queue.Caller;
import io.waypost.queue.Name;
import io.waypost.queued.QueueSettings;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Executor;

/** Keeps a {@link Forwarder} on each group that is named after a queue on another hub. */
public final class Forwarders {

    final Abroad abroad;

    private final Catalog catalog;
    private final Executor engine;
    private final Map<Group, Forwarder> byGroup = new LinkedHashMap<>();

    /** {@code engine} runs work in a later round of these same queues, and drops it if they have been read anew. */
    Forwarders(Catalog catalog, Abroad abroad, Executor engine) {
        this.catalog = catalog;
        this.abroad = abroad;
        this.engine = engine;
        catalog.all().forEach(queue -> queue.groups.forEach(this::start));
    }

    private void start(Group group) {
        Located.parse(group.name).ifPresent(target -> byGroup.put(group, new Forwarder(group, target, this)));
    }

    /** Returns whether the queue did not forward there yet. */
    public boolean add(Name name, Caller caller, Located target) {
        StoredQueue queue = catalog.open(name, caller, QueueSettings.DEFAULTS);
        Group group = catalog.open(queue, target.toString(), caller.user());
        // A deletion that was broken off has left the group without its forwarder.
        boolean isNew = !byGroup.containsKey(group);
        if (isNew) {
            start(group);
        }
        return isNew;
    }

    void remove(Group group) {
        byGroup.remove(group);
    }

    void later(Runnable work) {
        engine.execute(work);
    }

    void tick() {
        byGroup.values().forEach(Forwarder::advance);
    }

    List<String> problems() {
        return byGroup.values().stream()
                .flatMap(forwarder -> forwarder.problem().stream())
                .limit(10)
                .toList();
    }
}
