package io.waypost.dispatcher.internal.status;

import io.waypost.WaypostException;
import io.waypost.dispatcher.HubStatus;
import io.waypost.dispatcher.StatusSource;
import io.waypost.dispatcher.internal.session.ClientOrder;
import io.waypost.dispatcher.internal.session.Exchange;
import io.waypost.message.Message;
import io.waypost.wire.Excerpt;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Gathers the hub's identity and state from the dispatcher and from every {@link StatusSource}. Any thread may call it. */
public final class StatusReport implements HubStatus {

    private static final Logger LOG = LoggerFactory.getLogger(StatusReport.class);

    private final Exchange exchange;
    private final StatusSource dispatcher;
    private final Supplier<Set<String>> installedParts;
    private final List<StatusSource> sources = new CopyOnWriteArrayList<>();
    private final long started = System.nanoTime();

    /**
     * Starts with no other source.
     *
     * @param dispatcher its identity is the hub's own, and its figures stand at the top of the report
     * @param installedParts those that must report before the hub is ready
     */
    public StatusReport(Exchange exchange, StatusSource dispatcher, Supplier<Set<String>> installedParts) {
        this.exchange = exchange;
        this.dispatcher = dispatcher;
        this.installedParts = installedParts;
    }

    public List<StatusSource> sources() {
        return sources;
    }

    /** Auth counts whether it is installed or not, since nothing passes without it. */
    public Set<String> missingParts() {
        Set<String> missing = new TreeSet<>(installedParts.get());
        forEachSource(new ArrayList<>(), source -> missing.remove(source.part()));
        if (!exchange.roster().hasAuth()) {
            missing.add("auth");
        }
        return missing;
    }

    /** A source that fails costs the report only its own share. */
    private void forEachSource(List<String> problems, Consumer<StatusSource> question) {
        for (StatusSource source : sources) {
            try {
                question.accept(source);
            } catch (RuntimeException | LinkageError e) {
                LOG.debug("The status source {} failed.", source.getClass().getName(), e);
                problems.add("The status source %s failed: %s"
                        .formatted(source.getClass().getName(), WaypostException.describe(e)));
            }
        }
    }

    @Override
    public boolean isReady() {
        return missingParts().isEmpty();
    }

    @Override
    public boolean isAlive() {
        return exchange.isTicking();
    }

    @Override
    public Message identity() {
        return identity(new ArrayList<>());
    }

    private Message identity(List<String> problems) {
        Message.Builder identity = Message.builder();
        forEachSource(
                problems,
                source -> identity.attributes(Message.of(source.identity()).attributes()));
        return identity.attributes(dispatcher.identity()).build();
    }

    @Override
    public Message report() {
        Set<String> missing = missingParts();
        List<String> problems = new ArrayList<>(dispatcher.problems());
        Map<String, Object> parts = new HashMap<>();
        Map<String, Long> dropped = new HashMap<>();
        forEachSource(problems, source -> {
            parts.put(source.part(), Message.of(source.figures()).attributes());
            problems.addAll(List.copyOf(source.problems()));
            Map.copyOf(source.dropped()).forEach((cause, count) -> dropped.merge(cause, count, Long::sum));
        });
        Runtime runtime = Runtime.getRuntime();
        return Message.builder()
                .attributes(dispatcher.identity())
                .attributes(dispatcher.figures())
                .attribute("identity", identity(problems).attributes())
                .attribute("process", ManagementFactory.getRuntimeMXBean().getPid())
                .attribute("account", System.getProperty("user.name"))
                .attribute("ready", missing.isEmpty())
                .attribute("waitingFor", missing)
                .attribute(
                        "uptimeSeconds",
                        Duration.ofNanos(System.nanoTime() - started).toSeconds())
                .attribute("clients", exchange.roster().size())
                .attribute("counters", exchange.roster().totals())
                .attribute(
                        "memory",
                        Map.of(
                                "availableBytes", runtime.maxMemory(),
                                "allocatedBytes", runtime.totalMemory(),
                                "freeBytes", runtime.freeMemory()))
                .attribute("bufferedBytes", exchange.memory().used())
                .attribute("budgetBytes", exchange.memory().budget())
                .attribute("shed", exchange.sheddings().describe())
                .attribute("losses", exchange.losses().totals(dropped))
                .attribute("parts", parts)
                .attribute("problems", problems)
                .build();
    }

    @Override
    public List<Map<String, Object>> connections() {
        return exchange.roster().describe(ClientOrder.OLDEST, Excerpt.WHOLE);
    }
}
