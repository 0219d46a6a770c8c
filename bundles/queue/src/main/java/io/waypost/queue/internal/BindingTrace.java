package io.waypost.queue.internal;

import static java.util.Objects.requireNonNull;

import io.waypost.broker.Wants;
import io.waypost.broker.trace.Finding;
import io.waypost.broker.trace.Findings;
import io.waypost.broker.trace.Probe;
import io.waypost.dispatcher.access.Operation;
import io.waypost.dispatcher.access.Permissions;
import io.waypost.queue.internal.engine.Engine;
import io.waypost.queue.internal.engine.Intake;
import io.waypost.topic.TopicName;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;

/** Says which queues would keep a publication, and why the others would not. It waits for the engine, so it is not for an I/O thread. */
record BindingTrace(Engine engine, Bindings bindings) {

    /** Fails as the publication would, if that would be refused before anyone got it. */
    void trace(Probe probe, Findings findings) {
        byte[] payload = probe.payload();
        TopicName topic = probe.topicName();
        Set<Long> keeping =
                requireNonNull(new BindingSearch().find(bindings.wants(), topic, payload, 0, payload.length, false));
        Set<Bindings.Bound> matching = new LinkedHashSet<>();
        new Wants.Search<Bindings.Bound>(matching::add, untested -> {})
                .run(bindings.wants(), topic, payload, 0, payload.length, false);

        Map<Long, Intake.Outlook> outlooks = Map.of();
        if (!keeping.isEmpty()) {
            engine.checkRunning();
            QueueKeeper.copiedBytes(keeping.size(), payload.length);
            outlooks = engine.call(queues ->
                            queues.intake.outlooks(keeping, probe.message().size()))
                    .join();
        }
        for (Bindings.Bound bound : matching) {
            Permissions permissions = bound.permissions;
            Intake.Outlook outlook = outlooks.get(bound.binding.queue());
            if (permissions != null && !permissions.allows(Operation.SUBSCRIBE, topic)) {
                findings.matched(denied(bound, permissions, topic));
            } else if (outlook != null) {
                findings.matched(new Finding(
                        receiverOf(bound),
                        outlook.kept() ? Finding.Verdict.YES : Finding.Verdict.NO,
                        outlook.remark()));
            }
        }
        findings.lookForMisses(bindings.all().stream().map(BindingTrace::receiverOf));
    }

    private static Finding denied(Bindings.Bound bound, Permissions permissions, TopicName topic) {
        return permissions.equals(Bindings.NOTHING)
                ? new Finding(
                        receiverOf(bound),
                        Finding.Verdict.NO,
                        "The user who bound the queue is gone, or may no longer put to it.")
                : Finding.denied(receiverOf(bound), permissions, topic);
    }

    private static Finding.Receiver receiverOf(Bindings.Bound bound) {
        return new Finding.Receiver(
                bound.binding.queueName(), bound.binding.creator().user(), "", bound.want());
    }
}
