package io.waypost.overlay.internal;

import io.waypost.broker.Broker;
import io.waypost.broker.FilterEngine;
import io.waypost.broker.Keeper;
import io.waypost.dispatcher.ActionCall;
import io.waypost.dispatcher.ActionHandler;
import io.waypost.dispatcher.StatusSource;
import io.waypost.dispatcher.config.Settings;
import io.waypost.dispatcher.hubs.Carrier;
import io.waypost.dispatcher.hubs.HubLink;
import io.waypost.dispatcher.hubs.OtherHubs;
import io.waypost.message.Message;
import io.waypost.overlay.internal.mesh.Mesh;
import io.waypost.overlay.internal.routing.Node;
import io.waypost.peer.PresenceChange;
import io.waypost.time.Ticker;
import io.waypost.wire.Installation;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.osgi.framework.BundleContext;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.ConfigurationPolicy;
import org.osgi.service.component.annotations.Deactivate;
import org.osgi.service.component.annotations.Modified;
import org.osgi.service.component.annotations.Reference;
import org.osgi.service.component.annotations.ReferenceCardinality;
import org.osgi.service.component.annotations.ReferencePolicy;
import org.osgi.service.metatype.annotations.Designate;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Plugs the overlay into the dispatcher and the broker. */
@Component(
        configurationPid = OverlayConfig.PID,
        configurationPolicy = ConfigurationPolicy.REQUIRE,
        immediate = true,
        service = {ActionHandler.class, StatusSource.class},
        property = "service.ranking:Integer=" + ActionHandler.BUILT_IN_RANKING)
@Designate(ocd = OverlayConfig.class)
public final class Overlay implements ActionHandler, StatusSource, AutoCloseable {

    private static final Logger LOG = LoggerFactory.getLogger(Overlay.class);
    private static final SecureRandom RANDOM = new SecureRandom();

    /** How long a stop waits for the other hubs to take what is on its way. */
    private static final Duration LONGEST_DRAIN = Duration.ofSeconds(2);

    private final Settings<OverlayConfig> settings = new Settings<>(OverlayConfig.class, OverlayConfig.PID, Map.of());
    private final Ticker ticker = new Ticker("overlay", failure -> LOG.error("A timer failed.", failure));
    private final OtherHubs hubs;
    private final Diallers diallers;
    private final OverlayActions actions;
    private volatile OverlayConfig config;
    private volatile Epoch epoch;
    private @Nullable Broker broker;
    private @Nullable FilterEngine filters;
    private @Nullable Keeper keeper;

    /** A run of the overlay under one name. The broker is asked only once there is a link, so a lone hub pays nothing. */
    private final class Epoch implements Carrier {

        final Mesh mesh = new Mesh(hubs, new Node(hubs.name(), RANDOM.nextLong()));
        final Herald herald = new Herald(mesh, config.maxSummary());
        volatile boolean linked;

        @Nullable
        Broker crossed;

        Mesh linking() {
            if (!linked) {
                linked = true;
                ticker.after(Duration.ZERO, Overlay.this::wire);
            }
            return mesh;
        }

        @Override
        public HubLink.Listener accept(HubLink link) {
            return linking().accept(link);
        }

        @Override
        public void report(PresenceChange change) {
            herald.report(change);
        }
    }

    @Activate
    public Overlay(@Reference OtherHubs hubs, BundleContext context, Map<String, Object> properties) {
        this(hubs, new Installation(Path.of(context.getProperty("karaf.etc"))), properties);
    }

    public Overlay(OtherHubs hubs, Installation installation, Map<String, Object> properties) {
        this.hubs = hubs;
        config = settings.apply(properties);
        epoch = new Epoch();
        diallers = new Diallers(LinkFile.of(installation), hubs, () -> epoch.linking());
        actions = new OverlayActions(installation, diallers, () -> epoch.mesh, () -> config);
        begin();
        diallers.start();
        ticker.every(Ticker.TICK, this::tick);
    }

    @Modified
    public void configure(Map<String, Object> properties) {
        config = settings.apply(properties);
        applyLimits();
    }

    private void applyLimits() {
        long budget = config.otherHubsBudgetBytes();
        epoch.mesh.setFarBudget(budget > 0 ? budget : Runtime.getRuntime().maxMemory() / 8);
        epoch.herald.setCap(config.maxSummary());
    }

    private synchronized void begin() {
        applyLimits();
        epoch.mesh.useFilters(filters);
        hubs.attach(epoch);
    }

    private synchronized void end() {
        hubs.detach(epoch);
        Optional.ofNullable(epoch.crossed).ifPresent(crossed -> crossed.cross(null));
        epoch.herald.close();
        epoch.mesh.close();
    }

    private void tick() {
        if (!hubs.name().equals(epoch.mesh.view().name())) {
            end();
            epoch = new Epoch();
            begin();
        }
        wire();
        epoch.mesh.tick();
    }

    private synchronized void wire() {
        Epoch current = epoch;
        if (!current.linked) {
            return;
        }
        if (broker != null && !broker.equals(current.crossed)) {
            current.crossed = broker;
            broker.cross(current.herald);
        }
        if (keeper != null && keeper.isReady()) {
            current.herald.bound(keeper.wants());
        }
        current.herald.caughtUp();
    }

    @Deactivate
    @Override
    public void close() {
        long deadline = System.nanoTime() + LONGEST_DRAIN.toNanos();
        while (!epoch.mesh.isDrained() && System.nanoTime() - deadline < 0) {
            LockSupport.parkNanos(Duration.ofMillis(10).toNanos());
        }
        ticker.close();
        diallers.close();
        end();
    }

    @Override
    public Set<String> actions() {
        return OverlayActions.NAMES;
    }

    @Override
    public CompletableFuture<Message> handle(ActionCall call) {
        return actions.handle(call);
    }

    @Reference(cardinality = ReferenceCardinality.OPTIONAL, policy = ReferencePolicy.DYNAMIC)
    public synchronized void setBroker(Broker next) {
        broker = next;
        wire();
    }

    /** A broker that stops ends all its subscriptions, and the crossing hears of each. */
    public synchronized void unsetBroker(Broker gone) {
        if (gone.equals(broker)) {
            broker = null;
        }
    }

    @Reference(cardinality = ReferenceCardinality.OPTIONAL, policy = ReferencePolicy.DYNAMIC)
    public synchronized void setFilters(FilterEngine next) {
        filters = next;
        epoch.mesh.useFilters(next);
    }

    public synchronized void unsetFilters(FilterEngine gone) {
        if (gone.equals(filters)) {
            filters = null;
            epoch.mesh.useFilters(null);
        }
    }

    @Reference(cardinality = ReferenceCardinality.OPTIONAL, policy = ReferencePolicy.DYNAMIC)
    public synchronized void setKeeper(Keeper next) {
        keeper = next;
    }

    /** What its bindings want is still asked for, since they outlast it. */
    public synchronized void unsetKeeper(Keeper gone) {
        if (gone.equals(keeper)) {
            keeper = null;
        }
    }

    @Override
    public String part() {
        return "overlay";
    }

    @Override
    public Map<String, Object> figures() {
        Map<String, Object> figures = new HashMap<>(epoch.mesh.view().figures());
        if (epoch.herald.isWidened()) {
            figures.put("summaryWidened", true);
        }
        return figures;
    }

    @Override
    public Map<String, Long> dropped() {
        return epoch.mesh.view().dropped();
    }

    @Override
    public List<String> problems() {
        return Stream.of(
                        settings.problems(),
                        diallers.problems(),
                        epoch.mesh.view().problems())
                .flatMap(List::stream)
                .toList();
    }
}
