package io.waypost.overlay.internal.mesh;

import io.waypost.dispatcher.access.Operation;
import io.waypost.dispatcher.access.Permissions;
import io.waypost.dispatcher.hubs.HubLink;
import io.waypost.peer.PeerNames;
import io.waypost.topic.TopicName;
import io.waypost.topic.TopicPattern;
import io.waypost.wire.Frames;
import io.waypost.wire.Names;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * What may pass one link, under the rules of one moment.
 *
 * @param bringsAll whether no frame that comes in needs a check
 * @param takesAll whether no publication that goes out does
 * @param listsAll whether no client's presence does
 * @param maxMessageBytes the neighbour's limit
 */
record Gate(
        HubLink link,
        Permissions permissions,
        boolean bringsAll,
        boolean takesAll,
        boolean listsAll,
        int maxMessageBytes) {

    private static final TopicPattern EVERYTHING = new TopicPattern("#");

    static Gate of(HubLink link, int maxMessageBytes) {
        Permissions permissions = link.permissions();
        Predicate<Operation> free = operation -> permissions.reach(operation, EVERYTHING) == Permissions.Reach.ALL;
        return new Gate(
                link,
                permissions,
                Stream.of(Operation.PUBLISH, Operation.SEND, Operation.PUT, Operation.TELL, Operation.CREATE)
                                .allMatch(free)
                        && permissions.allows(Operation.CALL, TopicName.of(Names.TRACE)),
                free.test(Operation.SUBSCRIBE),
                free.test(Operation.LIST),
                maxMessageBytes);
    }

    boolean speaksFor(String hub) {
        return permissions.allows(Operation.RELAY, TopicName.of(hub));
    }

    boolean allows(Operation operation, String name) {
        return permissions.allows(operation, PeerNames.asTopic(name));
    }

    boolean fits(int frameBytes) {
        return frameBytes <= maxMessageBytes + Frames.BEYOND_MESSAGE;
    }
}
