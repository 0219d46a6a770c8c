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
import io.waypost.queue.internal.engine.Engine;
import io.waypost.queue.internal.engine.Management;
import io.waypost.queue.internal.engine.Name;
import io.waypost.queue.internal.engine.Queues;
import io.waypost.queue.internal.engine.Reports;
import io.waypost.queue.internal.engine.Selector;
import io.waypost.queued.QueueFrames;
import io.waypost.queued.QueueNames;
import io.waypost.queued.QueueSettings;
import io.waypost.text.Printable;
import io.waypost.text.Utf8;
import io.waypost.topic.TopicName;
import io.waypost.topic.TopicPattern;
import java.time.Duration;
import java.util.ArrayList;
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
    private final Access access;
    private final Selectors selectors;

    QueueActions(Engine engine, Access access, Selectors selectors) {
        this.engine = engine;
        this.access = access;
        this.selectors = selectors;
    }

    CompletableFuture<Message> handle(ActionCall call) {
        return switch (call.action()) {
            case QueueNames.LIST -> list(call, false, "queues");
            case QueueNames.MAILBOX_LIST -> list(call, true, "mailboxes");
            case QueueNames.MAILBOX_READ -> engine.call(readMailbox(call.caller(), call.request()));
            case QueueNames.MAILBOX_DELETE ->
                engine.call(delete(Name.mailbox(call.request().string("mailbox"))));
            default -> engine.call(onQueue(call, Name.queue(call.request().string("queue"))));
        };
    }

    /** Checks the request on the caller's thread, and returns the work for the engine's. */
    private Function<Queues, Message> onQueue(ActionCall call, Name name) {
        Session session = call.caller();
        Message request = call.request();
        return switch (call.action()) {
            case QueueNames.CREATE -> create(session, name, request);
            case QueueNames.BIND -> bind(session, name, request);
            case QueueNames.UNBIND -> unbind(session, name, request);
            case QueueNames.FORWARD -> forward(session, name, request.string("to"));
            case QueueNames.DESCRIBE -> describe(session, name);
            case QueueNames.BROWSE -> browse(session, name, request);
            case QueueNames.GROUP_DELETE -> deleteGroup(session, name, request.string("group"));
            case QueueNames.PAUSE -> pause(session, name, true);
            case QueueNames.RESUME -> pause(session, name, false);
            case QueueNames.PURGE -> queues -> Message.of("count", queues.management.purge(name));
            case QueueNames.DELETE -> delete(name);
            default -> replay(name, request);
        };
    }

    private static Function<Queues, Message> delete(Name name) {
        return queues -> Message.of("count", queues.management.delete(name));
    }

    private static Function<Queues, Message> create(Session session, Name name, Message request) {
        Access.check(session, Operation.CREATE, name.text());
        QueueSettings settings =
                request.has("settings") ? QueueSettings.of(request.group("settings")) : QueueSettings.DEFAULTS;
        List<String> groups = request.has("groups") ? request.list("groups", String.class) : List.of();
        groups.forEach(QueueNames::checkGroup);
        return queues ->
                Message.of("created", queues.management.create(name, Access.caller(session, name), settings, groups));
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

    private static Function<Queues, Message> describe(Session session, Name name) {
        if (Stream.of(Operation.PUT, Operation.CREATE)
                        .noneMatch(operation -> Access.allows(session, operation, name.text()))
                && !Access.allows(session, Operation.CALL, QueueNames.LIST)) {
            Access.checkReading(session, name);
        }
        return queues -> Message.of(queues.reports.describe(name));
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

    private Function<Queues, Message> browse(Session session, Name name, Message request) {
        Access.checkReading(session, name);
        String group = request.has("group") ? request.string("group") : "";
        Selector selector = selector(request);
        List<Long> cursor = request.has("cursor") ? request.list("cursor", Long.class) : List.of();
        long most = number(request, "count", Long.MAX_VALUE);
        return queues -> {
            Reports.Sheet sheet = queues.reports.browse(name, group, selector, cursor, most);
            return Message.builder()
                    .attribute("cursor", sheet.cursor())
                    .attribute("size", queues.reports.size(name))
                    .body(sheet.entries())
                    .build();
        };
    }

    /** One that nobody has told is empty. */
    private Function<Queues, Message> readMailbox(Session session, Message request) {
        Name name = Name.mailbox(request.string("mailbox"));
        Function<Queues, Message> browsing = browse(session, name, request);
        return queues ->
                queues.reports.exists(name) ? browsing.apply(queues) : Message.of("cursor", List.of(), "size", 0);
    }

    /** A group may be deleted by whoever made it and may still take, or under a {@code call} rule. */
    private static Function<Queues, Message> deleteGroup(Session session, Name name, String group) {
        boolean anyGroup = Access.allows(session, Operation.CALL, QueueNames.GROUP_DELETE);
        if (!anyGroup) {
            Access.checkReading(session, name);
        }
        return queues -> {
            if (!anyGroup
                    && !queues.management
                            .creatorOf(name, group)
                            .equals(session.principal().user())) {
                throw ErrorCode.DENIED.because("Another user has made the group %s. %s"
                        .formatted(
                                Printable.quote(group),
                                Operation.CALL
                                        .denial(session.principal(), QueueNames.GROUP_DELETE)
                                        .getMessage()));
            }
            return Message.of("left", queues.management.deleteGroup(name, group));
        };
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

    private Function<Queues, Message> replay(Name name, Message request) {
        Selector selector = selector(request);
        long from = number(request, "next", 0);
        long before = number(request, "end", Long.MAX_VALUE);
        long most = number(request, "count", Long.MAX_VALUE);
        return queues -> {
            Management.Step step = queues.management.replay(name, selector, from, before, most);
            return Message.of(Map.of("count", step.count(), "next", step.next(), "end", step.end()));
        };
    }

    /** Each row reads its oldest message, so a long list takes several rounds, and holds up no consumer. */
    private CompletableFuture<Message> list(ActionCall call, boolean mailboxes, String attribute) {
        List<Map<String, Object>> rows = new ArrayList<>();
        call.allow(Duration.ofMinutes(1));
        return engine.call(queues -> queues.reports.names(mailboxes))
                .thenCompose(names -> describeAll(names, rows))
                .thenApplyAsync(done -> Message.of(attribute, rows));
    }

    private CompletableFuture<Integer> describeAll(List<Name> names, List<Map<String, Object>> rows) {
        return engine.call(queues -> queues.reports.describe(names, rows::add))
                .thenCompose(done -> done == names.size()
                        ? CompletableFuture.completedFuture(done)
                        : describeAll(names.subList(done, names.size()), rows));
    }
}
