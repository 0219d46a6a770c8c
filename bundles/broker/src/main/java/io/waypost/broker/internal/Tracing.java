package io.waypost.broker.internal;

import io.waypost.ErrorCode;
import io.waypost.WaypostException;
import io.waypost.broker.Crossing;
import io.waypost.broker.trace.Finding;
import io.waypost.broker.trace.Findings;
import io.waypost.broker.trace.HubTrace;
import io.waypost.broker.trace.Probe;
import io.waypost.bytes.ByteReader;
import io.waypost.dispatcher.ActionCall;
import io.waypost.dispatcher.Deferred;
import io.waypost.dispatcher.Request;
import io.waypost.dispatcher.Session;
import io.waypost.dispatcher.access.Operation;
import io.waypost.dispatcher.access.Permissions;
import io.waypost.message.Message;
import io.waypost.text.Utf8;
import io.waypost.time.Threads;
import io.waypost.topic.TopicName;
import io.waypost.wire.Excerpt;
import io.waypost.wire.HubFrames;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.stream.Stream;

/** Says what would become of a publication, by the checks and indexes that a real one meets, and delivers nothing. */
final class Tracing implements AutoCloseable {

    /** The search for near misses takes a while, and the other hubs answer after their own. */
    private static final Duration LONGEST_TRACE = Duration.ofSeconds(30);

    private final Registry registry;
    private final Keeping keeping;
    private final Publishing publishing;

    /** One at a time, so that no number of traces takes more than a core. */
    private final ExecutorService worker = Threads.bounded("trace", 1);

    Tracing(Registry registry, Keeping keeping, Publishing publishing) {
        this.registry = registry;
        this.keeping = keeping;
        this.publishing = publishing;
    }

    /** Answers the action. */
    CompletableFuture<Message> trace(ActionCall call, Hooks hooks) {
        call.allow(LONGEST_TRACE);
        Message request = call.request();
        Message attributes = request.has("attributes") ? request.group("attributes") : Message.EMPTY;
        Probe probe = new Probe(
                request.string("topic"),
                attributes.withBody(request.body()),
                Excerpt.of(request).search());
        TopicName.checkLength(Utf8.encode(probe.topic()).length, call.maxTopicBytes());
        if (probe.topicName().isReserved()) {
            throw Publishing.reserved(probe.topic());
        }

        String user = request.string("user");
        Permissions permissions = call.permissionsOf(user);
        boolean allowed = permissions.allows(Operation.PUBLISH, probe.topicName());
        CompletableFuture<List<HubTrace>> hubs = allowed
                ? here(probe, List.of(call.caller().sender().hub()), hooks).thenCompose(first -> beyond(first, probe))
                : CompletableFuture.completedFuture(List.of());
        return hubs.thenApply(traces -> Message.of(Map.of(
                "user",
                user,
                "topic",
                probe.topic(),
                "allowed",
                allowed,
                "rule",
                permissions.ruleFor(Operation.PUBLISH, probe.topicName()).orElse(""),
                "receivers",
                traces.stream().mapToLong(HubTrace::receivers).sum(),
                "summary",
                summaryOf(traces),
                "hubs",
                traces.stream().map(HubTrace::toGroup).toList())));
    }

    private static String summaryOf(List<HubTrace> traces) {
        long receivers = traces.stream().mapToLong(HubTrace::receivers).sum();
        boolean doubtful = traces.stream()
                .anyMatch(trace -> trace.reached() == Finding.Verdict.MAYBE
                        || trace.findings().stream().anyMatch(finding -> finding.verdict() == Finding.Verdict.MAYBE));
        return (receivers == 0 ? "Nobody" : receivers + (receivers == 1 ? " receiver" : " receivers")) + " would get it"
                + (doubtful ? " for certain." : ".");
    }

    private CompletableFuture<List<HubTrace>> beyond(HubTrace first, Probe probe) {
        Crossing crossing = registry.crossing();
        if (crossing == null || first.reached() != Finding.Verdict.YES) {
            return CompletableFuture.completedFuture(List.of(first));
        }
        return CompletableFuture.completedFuture(probe)
                .thenComposeAsync(crossing::trace, worker)
                .thenApply(others ->
                        Stream.concat(Stream.of(first), others.stream()).toList());
    }

    /** Answers another hub's TRACE frame. */
    @SuppressWarnings("FutureReturnValueIgnored") // Both outcomes are handled.
    void answer(Request request, ByteReader frame, Hooks hooks) {
        List<String> way = new ArrayList<>(request.passed());
        way.addFirst(request.session().sender().hub());
        int state = frame.readByte();
        CompletableFuture<HubTrace> trace;
        if (state == HubFrames.GOING) {
            trace = receive(request, frame, way, hooks);
        } else {
            trace = CompletableFuture.completedFuture(
                    state == HubFrames.STOPPED
                            ? HubTrace.stopped(request.hub(), way, frame.readText())
                            : HubTrace.hidden(request.hub(), way, frame.readText()));
        }

        Deferred answer = request.defer(0);
        trace.whenCompleteAsync(
                (found, failure) -> {
                    if (failure == null) {
                        answer.reply(found.toReply());
                    } else {
                        answer.refuse(WaypostException.from(failure, ErrorCode.FAILED));
                    }
                    answer.outlet().flush();
                },
                worker);
    }

    private CompletableFuture<HubTrace> receive(Request request, ByteReader frame, List<String> way, Hooks hooks) {
        try {
            Probe probe = Probe.read(frame, request.messageLimits());
            TopicName.checkLength(Utf8.encode(probe.topic()).length, request.maxTopicBytes());
            return here(probe, way, hooks);
        } catch (WaypostException e) {
            return CompletableFuture.completedFuture(refused(way, e));
        }
    }

    private static HubTrace refused(List<String> way, WaypostException reason) {
        return HubTrace.stopped(way.getLast(), way, "The hub would refuse it. " + reason.getMessage());
    }

    private CompletableFuture<HubTrace> here(Probe probe, List<String> way, Hooks hooks) {
        return CompletableFuture.supplyAsync(
                () -> {
                    Findings findings = new Findings(probe);
                    try {
                        hooks.checkComplete();
                        if (hooks.seePublications()) {
                            findings.note(
                                    "Extensions see each publication, and may refuse it or change its body. A trace does not ask them.");
                        }
                        findSubscriptions(probe, findings);
                        keeping.trace(probe, findings);
                    } catch (WaypostException e) {
                        return refused(way, e);
                    }
                    findings.lookForMisses(registry.all().map(Tracing::receiverOf));
                    return findings.toTrace(way);
                },
                worker);
    }

    private void findSubscriptions(Probe probe, Findings findings) {
        byte[] topic = Utf8.encode(probe.topic());
        byte[] payload = probe.payload();
        Matches matches = new Matches();
        matches.topic.pointAt(topic, 0, topic.length);
        matches.find(registry.index);
        matches.findFiltered(registry.engines.current(), payload, 0, payload.length, false);

        int filtered = 0;
        for (int i = 0; i < matches.count; i++) {
            Route route = matches.routes[i];
            int id = route.id == Route.IN_INDEX ? matches.filteredId(filtered++) : route.id;
            route.client.entry(id).ifPresent(entry -> findings.matched(judge(entry, matches.topic)));
        }
    }

    private Finding judge(Entry entry, TopicName topic) {
        Route route = entry.route();
        Finding.Receiver receiver = receiverOf(entry);
        if (!route.mayRead(topic)) {
            return Finding.denied(receiver, entry.session().permissions(), topic);
        }
        if (route.skippedBy(entry.id()).isPresent()) {
            return new Finding(receiver, Finding.Verdict.NO, "The subscription is suspended.");
        }
        if (route.inbox.isShed()) {
            return new Finding(receiver, Finding.Verdict.NO, "Its listener is too slow, and is being skipped.");
        }
        if (route.tracker != null) {
            return new Finding(
                    receiver,
                    Finding.Verdict.MAYBE,
                    "It matches a step of the sequence, which is delivered once it is whole.");
        }
        return new Finding(
                receiver,
                Finding.Verdict.YES,
                publishing.echoes(route) ? "" : "Unless this client publishes it itself.");
    }

    private static Finding.Receiver receiverOf(Entry entry) {
        Session session = entry.session();
        return new Finding.Receiver(session.name(), session.principal().user(), session.address(), entry.want());
    }

    @Override
    public void close() {
        Threads.stop(worker);
    }
}
