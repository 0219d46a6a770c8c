package io.waypost.queue.internal;

import io.waypost.ErrorCode;
import io.waypost.WaypostException;
import io.waypost.broker.FilterEngine;
import io.waypost.broker.Keeper;
import io.waypost.broker.Want;
import io.waypost.broker.trace.Findings;
import io.waypost.broker.trace.Probe;
import io.waypost.bytes.ByteReader;
import io.waypost.bytes.ByteWriter;
import io.waypost.dispatcher.ActionCall;
import io.waypost.dispatcher.ActionHandler;
import io.waypost.dispatcher.FrameHandler;
import io.waypost.dispatcher.Request;
import io.waypost.dispatcher.Session;
import io.waypost.dispatcher.SessionListener;
import io.waypost.dispatcher.StatusSource;
import io.waypost.dispatcher.access.Authorizer;
import io.waypost.dispatcher.config.Settings;
import io.waypost.dispatcher.hubs.OtherHubs;
import io.waypost.message.Message;
import io.waypost.queue.QueueProvider;
import io.waypost.queue.internal.engine.Abroad;
import io.waypost.queue.internal.engine.Engine;
import io.waypost.queue.internal.engine.ExternalNames;
import io.waypost.queue.internal.engine.QueueLimits;
import io.waypost.queued.BoundTopics;
import io.waypost.queued.QueueNames;
import io.waypost.store.Store;
import io.waypost.topic.TopicName;
import io.waypost.topic.TopicPattern;
import io.waypost.wire.Frames;
import io.waypost.wire.HubFrames;
import io.waypost.wire.Installation;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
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

/** Plugs queues and mailboxes into the dispatcher and the broker, by the same services that any other bundle would register. */
@Component(
        configurationPid = QueueConfig.PID,
        configurationPolicy = ConfigurationPolicy.REQUIRE,
        immediate = true,
        service = {FrameHandler.class, ActionHandler.class, SessionListener.class, StatusSource.class, Keeper.class},
        property = "service.ranking:Integer=" + ActionHandler.BUILT_IN_RANKING)
@Designate(ocd = QueueConfig.class)
public final class QueueService
        implements FrameHandler, ActionHandler, SessionListener, StatusSource, Keeper, AutoCloseable {

    /** The heap is shared out in sixteenths: two each for definitions and for queues in memory, one for cached pages. */
    private static final long HEAP_SHARE = Runtime.getRuntime().maxMemory() / 16;

    /** And two for messages that are in flight or being retried, each of which takes about so much. */
    private static final int HELD_BYTES = 256;

    private static final long LARGEST_CACHE = 64 << 20;

    private final Settings<QueueConfig> settings = new Settings<>(
            QueueConfig.class,
            QueueConfig.PID,
            Map.of("externalQueues", TopicPattern::new, "externalMailboxes", TopicPattern::new));
    private final Access access = new Access();
    private final Selectors selectors = new Selectors();
    private final Clients clients = new Clients();
    private final Bindings bindings;
    private final Runnable review;
    private final Engine engine;
    private final Homes homes;
    private final Putting putting;
    private final Consuming consuming;
    private final QueueKeeper keeper;
    private final QueueActions actions;
    private volatile QueueLimits limits;
    private volatile @Nullable OtherHubs otherHubs;

    @Activate
    public QueueService(@Reference Store store, BundleContext context, Map<String, Object> properties) {
        this(store, new Installation(Path.of(context.getProperty("karaf.etc"))), properties);
    }

    public QueueService(Store store, Installation installation, Map<String, Object> properties) {
        limits = apply(properties);
        bindings = new Bindings(access, selectors, BoundTopics.of(installation));
        review = bindings::review;
        engine = new Engine(store, () -> limits, bindings, this::forward);
        homes = new Homes(engine, () -> limits.external());
        putting = new Putting(engine, homes, clients, access);
        consuming = new Consuming(engine, homes, clients, selectors);
        keeper = new QueueKeeper(engine, clients, bindings);
        actions = new QueueActions(engine, homes, access, selectors);
    }

    @Modified
    public void configure(Map<String, Object> properties) {
        limits = apply(properties);
        homes.namesChanged();
    }

    private QueueLimits apply(Map<String, Object> properties) {
        QueueConfig config = settings.apply(properties);
        selectors.setMaxFilterBytes(config.maxFilterBytes());
        return new QueueLimits(
                config.maxQueuesPerUser(),
                config.maxGroupsPerQueue(),
                config.maxMailboxBytes(),
                config.definitionBudgetBytes() > 0 ? config.definitionBudgetBytes() : 2 * HEAP_SHARE,
                config.inMemoryBudgetBytes() > 0 ? config.inMemoryBudgetBytes() : 2 * HEAP_SHARE,
                Math.min(LARGEST_CACHE, HEAP_SHARE),
                (int) Math.min(Integer.MAX_VALUE, 2 * HEAP_SHARE / HELD_BYTES),
                new ExternalNames(List.of(config.externalQueues()), List.of(config.externalMailboxes())));
    }

    /** Clients stay connected, and consume again as soon as there are queues. */
    @Deactivate
    @Override
    public void close() {
        engine.close();
        homes.close();
    }

    @Override
    public Set<Integer> frameTypes() {
        return Set.of(Frames.PUT, Frames.CONSUME, Frames.CANCEL, Frames.SETTLE, HubFrames.FORWARD);
    }

    @Override
    public boolean handle(Request request, int type, ByteReader frame) {
        engine.checkRunning();
        switch (type) {
            case Frames.PUT -> putting.put(request, frame);
            case Frames.SETTLE -> consuming.settle(request, frame);
            case HubFrames.FORWARD -> Forwarding.take(request, frame, clients, engine);
            case Frames.CANCEL -> consuming.cancel(request, frame);
            default -> {
                return consuming.consume(request, frame);
            }
        }
        return true;
    }

    @Override
    public Set<String> actions() {
        return QueueActions.NAMES;
    }

    @Override
    public CompletableFuture<Message> handle(ActionCall call) {
        if (call.action().equals(QueueNames.MAILBOX_READ)) {
            opened(call.caller());
        }
        return actions.handle(call);
    }

    @Override
    public boolean isReady() {
        return bindings.areKnown();
    }

    @Override
    public Set<Want> wants() {
        return bindings.asked();
    }

    @Override
    public Claim claim(Request request, TopicName topic, byte[] bytes, int from, int to) {
        return keeper.claim(request, topic, bytes, from, to);
    }

    @Override
    public void trace(Probe probe, Findings findings) {
        new BindingTrace(engine, bindings).trace(probe, findings);
    }

    /** A user without an account can be told from the first time that it connects. */
    @Override
    public void opened(Session session) {
        Authorizer authorizer = access.current();
        String user = session.principal().user();
        if (authorizer != null && Access.canOwn(session) && !authorizer.hasAccount(user)) {
            engine.execute(queues -> queues.intake.addOwner(user));
        }
    }

    @Override
    public void closed(Session session, WaypostException reason) {
        if (clients.remove(session)) {
            engine.execute(queues -> queues.takers.lose(session, reason.code() == ErrorCode.SHUTDOWN));
        }
    }

    @Reference(cardinality = ReferenceCardinality.OPTIONAL, policy = ReferencePolicy.DYNAMIC)
    public void setAuthorizer(Authorizer authorizer) {
        access.use(authorizer);
        authorizer.addChangeListener(review);
        review.run();
    }

    public void unsetAuthorizer(Authorizer authorizer) {
        authorizer.removeChangeListener(review);
        if (authorizer.equals(access.current())) {
            access.use(null);
            review.run();
        }
    }

    @Reference(cardinality = ReferenceCardinality.OPTIONAL, policy = ReferencePolicy.DYNAMIC)
    public void setFilters(FilterEngine filters) {
        selectors.use(filters);
        bindings.useFilters();
    }

    public void unsetFilters(FilterEngine filters) {
        if (filters.equals(selectors.engine())) {
            selectors.use(null);
            bindings.useFilters();
        }
    }

    @Reference(cardinality = ReferenceCardinality.OPTIONAL, policy = ReferencePolicy.DYNAMIC)
    public void setOtherHubs(OtherHubs hubs) {
        otherHubs = hubs;
    }

    public void unsetOtherHubs(OtherHubs hubs) {
        if (hubs.equals(otherHubs)) {
            otherHubs = null;
        }
    }

    @Reference(cardinality = ReferenceCardinality.OPTIONAL, policy = ReferencePolicy.DYNAMIC)
    public void setProvider(QueueProvider provider) {
        homes.use(provider);
    }

    public void unsetProvider(QueueProvider provider) {
        homes.forget(provider);
    }

    private CompletableFuture<Message> forward(String hub, ByteWriter frame) {
        OtherHubs hubs = otherHubs;
        return hubs == null ? Abroad.NOWHERE.forward(hub, frame) : hubs.ask(hub, HubFrames.FORWARD, frame);
    }

    @Override
    public String part() {
        return "queue";
    }

    @Override
    public Map<String, Object> figures() {
        return engine.totals();
    }

    @Override
    public Map<String, Long> dropped() {
        return engine.deadLetters();
    }

    @Override
    public List<String> problems() {
        return Stream.of(
                        settings.problems(),
                        bindings.problems(),
                        homes.problems(),
                        engine.forwardingProblems(),
                        engine.problem().map(cause -> "Queues and mailboxes are not working.").stream()
                                .toList())
                .flatMap(List::stream)
                .toList();
    }
}
