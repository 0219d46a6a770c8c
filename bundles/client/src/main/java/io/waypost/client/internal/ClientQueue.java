package io.waypost.client.internal;

import static java.util.Objects.requireNonNull;

import io.waypost.ErrorCode;
import io.waypost.WaypostException;
import io.waypost.client.MessageQueue;
import io.waypost.client.PutOption;
import io.waypost.client.QueueConsumer;
import io.waypost.client.internal.calls.QueuedCalls;
import io.waypost.filter.Filter;
import io.waypost.message.Message;
import io.waypost.queued.Entry;
import io.waypost.queued.QueueNames;
import io.waypost.queued.QueueSettings;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/** A queue's name, and what can be asked of the hub about it. */
final class ClientQueue extends ClientTaking implements MessageQueue {

    private final String name;
    private final PutTarget target;

    ClientQueue(ClientQueues client, String name) {
        super(client, Wish.of(QueueNames.checkQueue(name), false));
        this.name = name;
        this.target = new PutTarget(client, name, false);
    }

    @Override
    public String name() {
        return name;
    }

    @Override
    public CompletableFuture<Boolean> put(Message message, PutOption... options) {
        return target.put(message, options);
    }

    @Override
    public CompletableFuture<Boolean> putAll(List<Message> messages, PutOption... options) {
        return target.putAll(messages, options);
    }

    @Override
    public CompletableFuture<Boolean> importAll(List<Entry> entries) {
        return target.importAll(entries);
    }

    private Message ask(String action, Map<String, Object> more) {
        return client.ask(
                action,
                Message.builder().attribute("queue", name).attributes(more).build());
    }

    @Override
    public boolean create(QueueSettings settings, String... groups) {
        return ask(QueueNames.CREATE, Map.of("settings", settings.given(), "groups", List.of(groups)))
                .bool("created");
    }

    @Override
    public boolean bind(String pattern, Filter filter) {
        return ask(QueueNames.BIND, Map.of("pattern", pattern, "filter", Wish.textOf(filter)))
                .bool("created");
    }

    @Override
    public int unbind(String pattern) {
        return (int) ask(QueueNames.UNBIND, Map.of("pattern", pattern)).integer("count");
    }

    @Override
    public boolean unbind(String pattern, Filter filter) {
        return ask(QueueNames.UNBIND, Map.of("pattern", pattern, "filter", Wish.textOf(filter)))
                        .integer("count")
                > 0;
    }

    @Override
    public long size() {
        try {
            Message description = ask(QueueNames.DESCRIBE, Map.of());
            return description.integer("depth") + description.integer("delayed");
        } catch (WaypostException e) {
            if (e.code() != ErrorCode.NOT_FOUND) {
                throw e;
            }
            return 0;
        }
    }

    @Override
    public void deleteGroup(String group) {
        long left;
        do {
            left = ask(QueueNames.GROUP_DELETE, Map.of("group", group)).integer("left");
        } while (left > 0);
    }

    @Override
    public MessageQueue deadLetters() {
        return client.queue(QueueNames.deadLettersOf(name));
    }

    @Override
    public long replay(Filter filter, long most, LongConsumer progress) {
        Message step = Message.of("next", 0, "end", Long.MAX_VALUE);
        long moved = 0;
        try {
            do {
                step = ask(
                        QueueNames.REPLAY,
                        Map.of(
                                "filter",
                                Wish.textOf(filter),
                                "next",
                                step.integer("next"),
                                "end",
                                step.integer("end"),
                                "count",
                                most - moved));
                moved += step.integer("count");
                progress.accept(moved);
            } while (step.integer("next") < step.integer("end") && moved < most);
        } catch (WaypostException e) {
            throw moved == 0
                    ? e
                    : e.code().because("Replayed %d, and the rest stay dead. %s".formatted(moved, e.getMessage()), e);
        }
        return moved;
    }

    @Override
    public boolean pause() {
        return ask(QueueNames.PAUSE, Map.of()).bool("changed");
    }

    @Override
    public boolean resume() {
        return ask(QueueNames.RESUME, Map.of()).bool("changed");
    }

    @Override
    public <T> T proxy(Class<T> type) {
        return proxy(type, QueuedCalls.USUAL_CALLBACK_LIFE);
    }

    @Override
    public <T> T proxy(Class<T> type, Duration callbackLife) {
        return client.queuedCalls().proxy(type, callbackLife, target::put);
    }

    @Override
    public void invoke(String method, @Nullable Object... arguments) {
        client.queuedCalls().invoke(method, arguments, target::put);
    }

    @Override
    public <T> QueueConsumer register(String group, Class<T> type, T consumer) {
        return register(group, List.of(type), requireNonNull(consumer));
    }

    QueueConsumer register(String group, List<Class<?>> types, Object consumer) {
        return group(group).ordered().keepAlive().consume(client.queuedCalls().listener(types, consumer));
    }

    @Override
    public String toString() {
        return name;
    }
}
