package io.waypost.dispatcher.internal.status;

import java.util.List;
import java.util.Map;

/** The hub's status in JMX, as {@code io.waypost:type=Hub}. It only reads. */
public interface HubMXBean {

    /**
     * One client.
     *
     * @param attributes as JSON
     * @param links the addresses that it is linked with
     */
    record Connection(
            String address,
            String name,
            String user,
            String from,
            String since,
            String attributes,
            List<String> links,
            String lastError,
            Map<String, Long> counters) {}

    String getName();

    boolean isReady();

    long getClients();

    Map<String, String> getIdentity();

    Map<String, String> getSettings();

    /** Of all connections since the hub started. */
    Map<String, Long> getCounters();

    /** What has been refused, dropped or shed since the hub started, as {@code KIND.CAUSE}. */
    Map<String, Long> getLosses();

    Map<String, Long> getMemory();

    List<String> getProblems();

    List<Connection> getConnections();

    /** What {@code waypost:status --json} shows, but for the connections. */
    String getStatusJson();
}
