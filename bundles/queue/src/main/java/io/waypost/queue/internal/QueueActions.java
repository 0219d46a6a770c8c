package io.waypost.queue.internal;

import io.waypost.ErrorCode;
import io.waypost.dispatcher.ActionCall;
import io.waypost.dispatcher.Session;
import io.waypost.dispatcher.access.Operation;
import io.waypost.dispatcher.access.Permissions;
import io.waypost.dispatcher.access.Principal;
import io.waypost.filter.Filter;
import io.waypost.message.Message;
import io.waypost.peer.Located;
import io.waypost.queue.Name;
import io.waypost.queue.internal.engine.Engine;
import io.waypost.queue.internal.engine.Queues;
import io.waypost.queue.internal.engine.Selector;
import io.waypost.queued.QueueFrames;
import io.waypost.queued.QueueNames;
import io.waypost.queued.QueueSettings;
import io.waypost.text.Printable;
import io.waypost.text.Utf8;
import io.waypost.topic.TopicName;
import io.waypost.topic.TopicPattern;
import io.waypost.wire.Excerpt;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The actions that make, show and manage queues. Any thread may call it. */
final class QueueActions {

    static final Set<String> NAMES = Stream.concat(
                    QueueNames.OPEN_ACTIONS.stream(),
                    Stream.of(
                            QueueNames.FORWARD,
                            QueueNames.LIST,
                            QueueNames.MAILBOX_DELETE,
                            QueueNames.PURGE,
                            QueueNames.DELETE,
                            QueueNames.REPLAY,
                            QueueNames.MAILBOX_LIST))
            .collect(Collectors.toUnmodifiableSet());

    private final Engine engine;
    private final Homes homes;
    private final Access access;
    private final Selectors selectors;

    QueueActions(Engine engine, Homes homes, Access access, Selectors selectors) {
        this.engine = engine;
        this.homes = homes;
        this.access = access;
        this.selectors = selectors;
    }

    CompletableFuture<Message> handle(ActionCall call) {
        // A long list takes many rounds, and a provider may be slow.
        call.allow(Duration.ofMinutes(2));
        Message request = call.request();
        return switch (call.action()) {
            case QueueNames.LIST -> answer("queues", homes.list(false, Excerpt.of(request)));
            case QueueNames.MAILBOX_LIST -> answer("mailboxes", homes.list(true, Excerpt.of(request)));
            case QueueNames.MAILBOX_READ -> browse(call.caller(), Name.mailbox(request.string("mailbox")), request);
            case QueueNames.MAILBOX_DELETE -> delete(Name.mailbox(request.string("mailbox")));
            default -> onQueue(call.action(), call.caller(), Name.queue(request.string("queue")), request);
        };
    }

    private CompletableFuture<Message> onQueue(String action, Session session, Name name, Message request) {
        return switch (action) {
            case QueueNames.CREATE -> create(session, name, request);
            case QueueNames.BIND -> embedded(name, "bindings", bind(session, name, request));
            case QueueNames.UNBIND -> embedded(name, "bindings", unbind(session, name, request));
            case QueueNames.FORWARD -> embedded(name, "forwarding", forward(session, name, request.string("to")));
            case QueueNames.DESCRIBE -> describe(session, name);
            case QueueNames.BROWSE -> browse(session, name, request);
            case QueueNames.GROUP_DELETE -> deleteGroup(session, name, request.string("group"));
            case QueueNames.PAUSE -> embedded(name, "pause", pause(session, name, true));
            case QueueNames.RESUME -> embedded(name, "pause", pause(session, name, false));
            case QueueNames.PURGE -> answer("count", homes.of(name).purge(name));
            case QueueNames.DELETE -> delete(name);
            default -> replay(name, request);
        };
    }

    /** Takes the work of a request that has been checked, and that only the hub's own store can serve. */
    private CompletableFuture<Message> embedded(Name name, String feature, Function<Queues, Message> work) {
        homes.checkEmbedded(name, feature);
        return engine.call(work);
    }

    /** A large answer is encoded off the engine's thread. */
    private static CompletableFuture<Message> answer(String attribute, CompletableFuture<?> value) {
        return value.thenApplyAsync(result -> Message.of(attribute, result));
    }

    private CompletableFuture<Message> delete(Name name) {
        return answer("count", homes.of(name).delete(name));
    }

    private CompletableFuture<Message> create(Session session, Name name, Message request) {
        Access.check(session, Operation.CREATE, name.text());
        QueueSettings settings =
                request.has("settings") ? QueueSettings.of(request.group("settings")) : QueueSettings.DEFAULTS;
        List<String> groups = request.has("groups") ? request.list("groups", String.class) : List.of();
        groups.forEach(QueueNames::checkGroup);
        return answer("created", homes.of(name).create(name, Access.caller(session, name), settings, groups));
    }

    private Function<Queues, Message> bind(Session session, Name name, Message request) {
        Access.check(session, Operation.CREATE, name.text());
        Access.check(session, Operation.PUT, name.text());
        TopicPattern pattern = new TopicPattern(request.string("pattern"));
        TopicName.checkLength(Utf8.encode(pattern.text()).length, QueueFrames.LONGEST_PATTERN);
        if (pattern.text().startsWith("$")) {
            throw ErrorCode.INVALID.because(
                    "Topics that start with $ are reserved, and %s does.".formatted(Printable.quote(pattern.text())));
        }
        if (session.permissions().reach(Operation.SUBSCRIBE, pattern) == Permissions.Reach.NONE) {
            throw Operation.SUBSCRIBE.denial(session.principal(), pattern.text());
        }
        String filter = selectors.textToStore(request.has("filter") ? request.string("filter") : "");
        Principal creator = access.authorizer().lasting(session.principal());
        return queues -> Message.of(
                "created", queues.management.bind(name, Access.user(session, name), pattern, filter, creator));
    }

    private static Function<Queues, Message> unbind(Session session, Name name, Message request) {
        Access.check(session, Operation.CREATE, name.text());
        TopicPattern pattern = new TopicPattern(request.string("pattern"));
        Optional<String> filter = request.has("filter")
                ? Optional.of(request.string("filter"))
                        .map(text -> text.isBlank() ? "" : Filter.parse(text).toString())
                : Optional.empty();
        return queues -> Message.of("count", queues.management.unbind(name, pattern, filter));
    }

    private static Function<Queues, Message> forward(Session session, Name name, String to) {
        Located target = Located.parse(QueueNames.checkQueue(to))
                .filter(located -> !located.hub().equals(session.sender().hub()))
                .orElseThrow(() -> ErrorCode.INVALID.because(
                        "%s is not a queue on another hub. Write @HUB/QUEUE.".formatted(Printable.quote(to))));
        Access.checkReading(session, name);
        Access.check(session, Operation.PUT, to);
        Access.check(session, Operation.CREATE, to);
        return queues -> Message.of("created", queues.forwarders.add(name, Access.caller(session, name), target));
    }

    private CompletableFuture<Message> describe(Session session, Name name) {
        if (Stream.of(Operation.PUT, Operation.CREATE)
                        .noneMatch(operation -> Access.allows(session, operation, name.text()))
                && !Access.allows(session, Operation.CALL, QueueNames.LIST)) {
            Access.checkReading(session, name);
        }
        return homes.of(name).describe(name).thenApply(Message::of);
    }

    private Selector selector(Message request) {
        return selectors.compile(request.has("filter") ? request.string("filter") : "");
    }

    private static long number(Message request, String attribute, long otherwise) {
        long number = request.has(attribute) ? request.integer(attribute) : otherwise;
        if (number < 0) {
            throw ErrorCode.INVALID.because("Attribute %s cannot be negative.".formatted(Printable.quote(attribute)));
        }
        return number;
    }

    private CompletableFuture<Message> browse(Session session, Name name, Message request) {
        Access.checkReading(session, name);
        String group = request.has("group") ? request.string("group") : "";
        Selector selector = selector(request);
        List<Long> cursor = request.has("cursor") ? request.list("cursor", Long.class) : List.of();
        long most = number(request, "count", Long.MAX_VALUE);
        return homes.of(name)
                .browse(name, group, selector, cursor, most)
                .thenApply(sheet -> Message.builder()
                        .attribute("cursor", sheet.cursor())
                        .attribute("size", sheet.size())
                        .body(sheet.entries())
                        .build());
    }

    /** A group may be deleted by whoever made it and may still take, or under a {@code call} rule. */
    private CompletableFuture<Message> deleteGroup(Session session, Name name, String group) {
        boolean anyGroup = Access.allows(session, Operation.CALL, QueueNames.GROUP_DELETE);
        if (!anyGroup) {
            Access.checkReading(session, name);
        }
        return answer("left", homes.of(name).deleteGroup(name, group, creator -> {
            if (!anyGroup && !creator.equals(session.principal().user())) {
                throw ErrorCode.DENIED.because("Another user has made the group %s. %s"
                        .formatted(
                                Printable.quote(group),
                                Operation.CALL
                                        .denial(session.principal(), QueueNames.GROUP_DELETE)
                                        .getMessage()));
            }
        }));
    }

    private static Function<Queues, Message> pause(Session session, Name name, boolean paused) {
        if (session.principal().kind() != Principal.Kind.BUNDLE) {
            throw ErrorCode.DENIED.because(
                    "Only the hub's shell and bundles may pause or resume a queue. Use waypost:queue-%s there."
                            .formatted(paused ? "pause" : "resume"));
        }
        Access.check(session, Operation.CALL, paused ? QueueNames.PAUSE : QueueNames.RESUME);
        return queues -> Message.of("changed", queues.management.setPaused(name, paused));
    }

    private CompletableFuture<Message> replay(Name name, Message request) {
        Selector selector = selector(request);
        long from = number(request, "next", 0);
        long before = number(request, "end", Long.MAX_VALUE);
        long most = number(request, "count", Long.MAX_VALUE);
        return homes.of(name)
                .replay(name, selector, from, before, most)
                .thenApply(step -> Message.of(Map.of("count", step.count(), "next", step.next(), "end", step.end())));
    }
}
