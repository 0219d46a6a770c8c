package io.waypost.queue.internal;

import io.waypost.ErrorCode;
import io.waypost.WaypostException;
import io.waypost.bytes.ByteWriter;
import io.waypost.dispatcher.Deferred;
import io.waypost.dispatcher.Request;
import io.waypost.dispatcher.Session;
import io.waypost.queue.Caller;
import io.waypost.queue.Name;
import io.waypost.queue.QueueProvider;
import io.waypost.queue.internal.engine.Engine;
import io.waypost.queue.internal.engine.Management;
import io.waypost.queue.internal.engine.Mirrors;
import io.waypost.queue.internal.engine.Put;
import io.waypost.queue.internal.engine.Recipient;
import io.waypost.queue.internal.engine.Reports;
import io.waypost.queue.internal.engine.Selector;
import io.waypost.queue.internal.engine.Terms;
import io.waypost.queued.Entry;
import io.waypost.queued.EntryCodec;
import io.waypost.queued.QueueSettings;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** A provider, and the refusal of all that only the hub's own store offers. Any thread may call it. */
@SuppressWarnings("FutureReturnValueIgnored") // Both outcomes are handled.
record ExternalHome(QueueProvider provider, Engine engine, Executor pool) implements Home {

    WaypostException lacks(Name name, String feature) {
        return ErrorCode.INVALID.because(
                "The %s is on %s, where a queue has no %s.".formatted(name, provider.title(), feature));
    }

    private void refuseIf(boolean asked, Name name, String feature) {
        if (asked) {
            throw lacks(name, feature);
        }
    }

    void check(Put put) {
        refuseIf(!put.key().isEmpty(), put.name(), "idempotency keys");
        for (Entry entry : put.entries()) {
            refuseIf(entry.due() != Entry.UNSET && entry.due() > System.currentTimeMillis(), put.name(), "delay");
            refuseIf(entry.expires() != Entry.UNSET, put.name(), "expiry (timeToLive)");
        }
    }

    /** The engine gathers the answers, so that they share their writes. */
    void put(Put put, Deferred request) {
        int count = put.entries().size();
        provider.put(put.name(), put.caller(), put.entries(), new QueueProvider.Outcome() {
            @Override
            public void stored() {
                engine.submit(request, queues -> count);
            }

            @Override
            public void refused(WaypostException reason) {
                engine.refuse(request, reason);
            }
        });
    }

    void consume(Request request, int inbox, Name name, Terms terms, Recipient recipient) {
        refuseIf(!terms.selector().text().isEmpty(), name, "filters");
        Session session = request.session();
        Caller caller = Access.caller(session, name);
        Deferred answer = request.defer(0);
        engine.call(queues -> {
                    Mirrors.Arrival arrival = queues.mirrors.add(session, inbox, name, caller, terms, recipient);
                    return arrival.hasBeenGiven()
                            ? CompletableFuture.completedFuture(1)
                            : open(arrival, name, caller, terms);
                })
                .thenCompose(given -> given)
                .whenComplete((given, failure) -> {
                    if (failure == null) {
                        engine.submit(answer, queues -> given);
                    } else {
                        engine.refuse(answer, failure);
                    }
                });
    }

    private CompletableFuture<Integer> open(Mirrors.Arrival arrival, Name name, Caller caller, Terms terms) {
        return CompletableFuture.supplyAsync(() -> provider.open(name, caller, terms.group(), terms.ordered()), pool)
                .whenComplete((depth, failure) -> {
                    if (failure != null) {
                        engine.execute(queues -> arrival.dismiss());
                    }
                })
                .thenCompose(depth -> engine.call(queues -> arrival.admit(provider, depth)))
                .thenCompose(given -> given);
    }

    /** After a turn of the engine, so that the provider has heard of all that the caller has settled. */
    private <T> CompletableFuture<T> ask(Supplier<T> question) {
        return engine.call(queues -> true).thenApplyAsync(heard -> question.get(), pool);
    }

    @Override
    public CompletableFuture<Boolean> create(Name name, Caller caller, QueueSettings settings, List<String> groups) {
        refuseIf(settings.isInMemory(), name, "place in memory (inMemory)");
        refuseIf(settings.maxMessages() > 0, name, "cap (maxMessages)");
        refuseIf(settings.maxBytes() > 0, name, "cap (maxBytes)");
        refuseIf(!settings.timeToLive().isZero(), name, "expiry (timeToLive)");
        refuseIf(
                !settings.keyWindow().equals(QueueSettings.DEFAULTS.keyWindow()), name, "idempotency keys (keyWindow)");
        return ask(() -> provider.create(name, caller, settings, groups));
    }

    private QueueProvider.Overview require(Name name) {
        return provider.describe(name).orElseThrow(name::absence);
    }

    @Override
    public CompletableFuture<Map<String, Object>> describe(Name name) {
        return ask(() -> require(name))
                .thenCompose(queue -> engine.call(queues -> queues.mirrors.row(queue, provider.title())));
    }

    CompletableFuture<List<Map<String, Object>>> list(boolean mailboxes) {
        return ask(() -> provider.list(mailboxes))
                .thenCompose(all -> engine.call(queues -> all.stream()
                        .map(queue -> queues.mirrors.row(queue, provider.title()))
                        .toList()));
    }

    @Override
    public CompletableFuture<Reports.Sheet> browse(
            Name name, String group, Selector selector, List<Long> cursor, long most) {
        List<Long> at = Reports.checkCursor(cursor, List.of(0L, Long.MAX_VALUE));
        return ask(() -> {
            Optional<QueueProvider.Overview> queue =
                    name.isMailbox() ? provider.describe(name) : Optional.of(require(name));
            if (queue.isEmpty()) {
                return Reports.Sheet.EMPTY;
            }
            QueueProvider.Sheet sheet = provider.browse(name, group, at.getFirst(), at.getLast(), most);
            ByteWriter out = new ByteWriter();
            EntryCodec codec = new EntryCodec();
            sheet.entries().stream()
                    .filter(entry -> selector.test().test(entry.message()))
                    .forEach(entry -> codec.write(out, entry));
            return new Reports.Sheet(
                    out.toArray(),
                    sheet.next() < sheet.end() ? List.of(sheet.next(), sheet.end()) : List.of(),
                    queue.get().depth().orElseThrow());
        });
    }

    @Override
    public CompletableFuture<Long> deleteGroup(Name name, String group, Consumer<String> checkCreator) {
        return ask(() -> {
            checkCreator.accept(require(name).groups().stream()
                    .filter(each -> each.name().equals(group))
                    .findFirst()
                    .orElseThrow(() -> name.absenceOf(group))
                    .creator());
            provider.deleteGroup(name, group);
            return 0L;
        });
    }

    @Override
    public CompletableFuture<Long> purge(Name name) {
        return ask(() -> provider.purge(name));
    }

    @Override
    public CompletableFuture<Long> delete(Name name) {
        return ask(() -> provider.delete(name));
    }

    @Override
    public CompletableFuture<Management.Step> replay(Name name, Selector selector, long from, long before, long most) {
        refuseIf(!selector.text().isEmpty(), name, "filters");
        return ask(() -> provider.replay(name, before, most))
                .thenApply(moved -> new Management.Step(moved.entries().size(), moved.next(), moved.end()));
    }
}
