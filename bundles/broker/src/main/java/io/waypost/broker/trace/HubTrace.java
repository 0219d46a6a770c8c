package io.waypost.broker.trace;

import io.waypost.bytes.ByteReader;
import io.waypost.bytes.ByteWriter;
import io.waypost.message.Message;
import io.waypost.message.MessageLimits;
import java.util.List;
import java.util.Map;

/**
 * What would become of a publication on one hub.
 *
 * @param way the hubs from the publisher's to this one
 * @param obstacle why it would not be routed there, or why the trace cannot tell
 * @param receivers how many clients and queues would get it, shown or not
 * @param notes what else bears on the findings, a sentence each
 */
public record HubTrace(
        String hub,
        List<String> way,
        Finding.Verdict reached,
        String obstacle,
        long receivers,
        List<Finding> findings,
        List<String> notes) {

    public static HubTrace stopped(String hub, List<String> way, String obstacle) {
        return new HubTrace(hub, way, Finding.Verdict.NO, obstacle, 0, List.of(), List.of());
    }

    public static HubTrace hidden(String hub, List<String> way, String obstacle) {
        return new HubTrace(hub, way, Finding.Verdict.MAYBE, obstacle, 0, List.of(), List.of());
    }

    /** Reads what {@link #toReply} writes, as what that hub says of itself. */
    public static HubTrace ofReply(String hub, Message reply) {
        Message group = Message.read(ByteReader.of(reply.body()), MessageLimits.WIDEST);
        return new HubTrace(
                hub,
                group.list("way", String.class),
                Finding.Verdict.of(group.string("reached")),
                group.string("obstacle"),
                group.integer("receivers"),
                group.groups("findings").stream().map(Finding::of).toList(),
                group.list("notes", String.class));
    }

    /** It goes in the body, since it may have more attributes than a hub takes. */
    public Message toReply() {
        ByteWriter out = new ByteWriter();
        Message.of(toGroup()).writeTo(out);
        return Message.ofBody(out.toArray());
    }

    /** The same, if an earlier obstacle kept the publication from getting there. */
    public HubTrace behind(String first) {
        List<Finding> missed = findings.stream()
                .map(finding -> finding.verdict() == Finding.Verdict.NO
                        ? finding
                        : new Finding(
                                finding.receiver(), Finding.Verdict.NO, "It matches, but does not reach this hub."))
                .toList();
        return new HubTrace(hub, way, Finding.Verdict.NO, (first + " " + obstacle).strip(), 0, missed, notes);
    }

    public Map<String, Object> toGroup() {
        return Map.of(
                "hub", hub,
                "way", way,
                "reached", reached.keyword(),
                "obstacle", obstacle,
                "receivers", receivers,
                "findings", findings.stream().map(Finding::toGroup).toList(),
                "notes", notes);
    }
}
