package io.waypost.client.internal;

import io.waypost.WaypostException;
import io.waypost.hello.Announcement;
import io.waypost.hello.HelloGroup;
import io.waypost.hello.HelloSocket;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Listens for announcements while any of a JVM's clients is waiting for its hub, with one socket for each group. */
final class HelloWatch {

    private static final Logger LOG = LoggerFactory.getLogger(HelloWatch.class);

    private record Audience(HelloSocket socket, Set<Consumer<Announcement>> members) {}

    private final Map<HelloGroup, Audience> audiences = new HashMap<>();

    /** Where multicast does not work, clients come back by their back-off alone. */
    synchronized void add(HelloGroup group, Consumer<Announcement> member) {
        try {
            audiences.computeIfAbsent(group, HelloWatch::open).members.add(member);
        } catch (WaypostException e) {
            LOG.debug("Not listening for announcements. {}", e.getMessage());
        }
    }

    private static Audience open(HelloGroup group) {
        Set<Consumer<Announcement>> members = ConcurrentHashMap.newKeySet();
        return new Audience(
                HelloSocket.open(group, heard -> members.forEach(member -> member.accept(heard)), () -> {}), members);
    }

    synchronized void remove(HelloGroup group, Consumer<Announcement> member) {
        Audience audience = audiences.get(group);
        if (audience != null && audience.members.remove(member) && audience.members.isEmpty()) {
            audiences.remove(group);
            audience.socket.close();
        }
    }
}
