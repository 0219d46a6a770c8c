package io.waypost.queue.internal;

import io.waypost.queue.Caller;
import io.waypost.queue.Name;
import io.waypost.queue.internal.engine.Management;
import io.waypost.queue.internal.engine.Reports;
import io.waypost.queue.internal.engine.Selector;
import io.waypost.queued.QueueSettings;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;

/** Where a queue or mailbox is kept, as the actions see it. They have checked the permissions. Any thread may call it. */
interface Home {

    CompletableFuture<Boolean> create(Name name, Caller caller, QueueSettings settings, List<String> groups);

    CompletableFuture<Map<String, Object>> describe(Name name);

    /** A mailbox that nobody has told is empty. */
    CompletableFuture<Reports.Sheet> browse(Name name, String group, Selector selector, List<Long> cursor, long most);

    /** Completes with how many messages are left for a further call. {@code checkCreator} may refuse. */
    CompletableFuture<Long> deleteGroup(Name name, String group, Consumer<String> checkCreator);

    CompletableFuture<Long> purge(Name name);

    CompletableFuture<Long> delete(Name name);

    CompletableFuture<Management.Step> replay(Name name, Selector selector, long from, long before, long most);
}
