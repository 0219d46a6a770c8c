package io.waypost.queue.internal;

import io.waypost.queue.Caller;
import io.waypost.queue.Name;
import io.waypost.queue.internal.engine.Engine;
import io.waypost.queue.internal.engine.Management;
import io.waypost.queue.internal.engine.Reports;
import io.waypost.queue.internal.engine.Selector;
import io.waypost.queued.QueueSettings;
import io.waypost.wire.Excerpt;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;

/** The hub's own store. */
record EmbeddedHome(Engine engine) implements Home {

    @Override
    public CompletableFuture<Boolean> create(Name name, Caller caller, QueueSettings settings, List<String> groups) {
        return engine.call(queues -> queues.management.create(name, caller, settings, groups));
    }

    @Override
    public CompletableFuture<Map<String, Object>> describe(Name name) {
        return engine.call(queues -> queues.reports.describe(name));
    }

    /** Each row reads its oldest message, so a long list takes several rounds, and holds up no consumer. */
    CompletableFuture<List<Map<String, Object>>> list(boolean mailboxes, Excerpt excerpt) {
        return engine.call(queues -> queues.reports.names(mailboxes, excerpt))
                .thenCompose(names -> describeAll(names, new ArrayList<>()));
    }

    private CompletableFuture<List<Map<String, Object>>> describeAll(List<Name> names, List<Map<String, Object>> rows) {
        return engine.call(queues -> queues.reports.describe(names, rows::add))
                .thenCompose(done -> done == names.size()
                        ? CompletableFuture.completedFuture(rows)
                        : describeAll(names.subList(done, names.size()), rows));
    }

    @Override
    public CompletableFuture<Reports.Sheet> browse(
            Name name, String group, Selector selector, List<Long> cursor, long most) {
        return engine.call(queues -> name.isMailbox() && !queues.reports.exists(name)
                ? Reports.Sheet.EMPTY
                : queues.reports.browse(name, group, selector, cursor, most));
    }

    @Override
    public CompletableFuture<Long> deleteGroup(Name name, String group, Consumer<String> checkCreator) {
        return engine.call(queues -> {
            checkCreator.accept(queues.management.creatorOf(name, group));
            return queues.management.deleteGroup(name, group);
        });
    }

    @Override
    public CompletableFuture<Long> purge(Name name) {
        return engine.call(queues -> queues.management.purge(name));
    }

    @Override
    public CompletableFuture<Long> delete(Name name) {
        return engine.call(queues -> queues.management.delete(name));
    }

    @Override
    public CompletableFuture<Management.Step> replay(Name name, Selector selector, long from, long before, long most) {
        return engine.call(queues -> queues.management.replay(name, selector, from, before, most));
    }
}
