package io.waypost.dispatcher.internal.status;

import io.waypost.dispatcher.HubStatus;
import io.waypost.dispatcher.config.Settings;
import io.waypost.message.Message;
import io.waypost.message.MessageJson;
import io.waypost.transport.Connection;
import java.lang.management.ManagementFactory;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import javax.management.JMException;
import javax.management.ObjectName;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Shows a {@link HubStatus} on the platform's MBean server, which is the one that Karaf serves, until it is closed. */
public final class HubBean implements HubMXBean, AutoCloseable {

    private static final Logger LOG = LoggerFactory.getLogger(HubBean.class);
    private static final String NAME = "io.waypost:type=Hub";

    private final HubStatus status;

    public HubBean(HubStatus status) {
        this.status = status;
        try {
            ManagementFactory.getPlatformMBeanServer().registerMBean(this, new ObjectName(NAME));
        } catch (JMException e) {
            LOG.warn("Could not register {} with JMX.", NAME, e);
        }
    }

    @Override
    public String getName() {
        return status.identity().string("name");
    }

    @Override
    public boolean isReady() {
        return status.isReady();
    }

    @Override
    public long getClients() {
        return status.report().integer("clients");
    }

    @Override
    public Map<String, String> getIdentity() {
        return texts(status.identity());
    }

    @Override
    public Map<String, String> getSettings() {
        return texts(status.report().group("settings"));
    }

    @Override
    public Map<String, Long> getCounters() {
        return numbers(status.report().group("counters"));
    }

    @Override
    public Map<String, Long> getLosses() {
        Message kinds = status.report().group("losses");
        Map<String, Long> losses = new TreeMap<>();
        kinds.attributes()
                .keySet()
                .forEach(kind ->
                        numbers(kinds.group(kind)).forEach((cause, count) -> losses.put(kind + "." + cause, count)));
        return losses;
    }

    @Override
    public Map<String, Long> getMemory() {
        Message report = status.report();
        Map<String, Long> memory = numbers(report.group("memory"));
        List.of("bufferedBytes", "budgetBytes").forEach(name -> memory.put(name, report.integer(name)));
        return memory;
    }

    @Override
    public List<String> getProblems() {
        return status.report().list("problems", String.class);
    }

    @Override
    public List<Connection> getConnections() {
        return status.connections().stream()
                .map(Message::of)
                .map(client -> new Connection(
                        client.string("address"),
                        client.string("name"),
                        client.string("user"),
                        client.string("from"),
                        client.string("since"),
                        MessageJson.valueToText(client.group("attributes").attributes()),
                        client.groups("links").stream()
                                .map(link -> link.string("address"))
                                .toList(),
                        client.string("lastError"),
                        numbers(client.group("counters"))))
                .toList();
    }

    @Override
    public String getStatusJson() {
        return MessageJson.valueToText(status.report().attributes());
    }

    private static Map<String, String> texts(Message group) {
        Map<String, String> texts = new TreeMap<>();
        group.attributes().forEach((name, value) -> texts.put(name, value == null ? "" : Settings.text(value)));
        return texts;
    }

    private static Map<String, Long> numbers(Message group) {
        Map<String, Long> numbers = new TreeMap<>();
        group.attributes().keySet().forEach(name -> numbers.put(name, group.integer(name)));
        return numbers;
    }

    @Override
    public void close() {
        try {
            ManagementFactory.getPlatformMBeanServer().unregisterMBean(new ObjectName(NAME));
        } catch (JMException e) {
            LOG.debug("{} was not registered with JMX.", NAME, e);
        }
    }
}
