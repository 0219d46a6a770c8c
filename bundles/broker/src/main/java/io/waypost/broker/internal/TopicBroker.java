package io.waypost.broker.internal;

import static org.osgi.service.component.annotations.ReferenceCardinality.MULTIPLE;
import static org.osgi.service.component.annotations.ReferencePolicy.DYNAMIC;

import io.waypost.WaypostException;
import io.waypost.broker.BodySerializerProvider;
import io.waypost.broker.Broker;
import io.waypost.broker.Crossing;
import io.waypost.broker.FilterEngine;
import io.waypost.broker.Keeper;
import io.waypost.broker.PublishInterceptor;
import io.waypost.broker.RequestAuthorizer;
import io.waypost.broker.SubscriptionListener;
import io.waypost.bytes.ByteReader;
import io.waypost.dispatcher.ActionCall;
import io.waypost.dispatcher.ActionHandler;
import io.waypost.dispatcher.FrameHandler;
import io.waypost.dispatcher.Request;
import io.waypost.dispatcher.Session;
import io.waypost.dispatcher.SessionListener;
import io.waypost.dispatcher.StatusSource;
import io.waypost.dispatcher.config.Ranked;
import io.waypost.dispatcher.config.Settings;
import io.waypost.filter.Filter;
import io.waypost.message.Message;
import io.waypost.queued.BoundTopics;
import io.waypost.store.Store;
import io.waypost.topic.TopicPattern;
import io.waypost.wire.Frames;
import io.waypost.wire.HubFrames;
import io.waypost.wire.Installation;
import io.waypost.wire.Names;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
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
import org.osgi.service.metatype.annotations.Designate;

/** Plugs topics into the dispatcher, by the same services that any other bundle would register. */
@Component(
        configurationPid = BrokerConfig.PID,
        configurationPolicy = ConfigurationPolicy.REQUIRE,
        immediate = true,
        service = {Broker.class, FrameHandler.class, ActionHandler.class, SessionListener.class, StatusSource.class},
        property = "service.ranking:Integer=" + ActionHandler.BUILT_IN_RANKING)
@Designate(ocd = BrokerConfig.class)
public final class TopicBroker
        implements Broker, FrameHandler, ActionHandler, SessionListener, StatusSource, AutoCloseable {

    private final Settings<BrokerConfig> settings = new Settings<>(BrokerConfig.class, BrokerConfig.PID, Map.of());
    private final Registry registry = new Registry();
    private final Keeping keeping;
    private final Retained retained = new Retained();
    private final Recalling recalling = new Recalling(registry, retained);
    private final Publishing publishing;
    private final Tracing tracing;
    private final Subscribing subscribing = new Subscribing(registry);
    private final SubscriptionActions actions = new SubscriptionActions(registry);
    private final Ranked<PublishInterceptor> interceptors = new Ranked<>();
    private final List<RequestAuthorizer> authorizers = new ArrayList<>();
    private final List<BodySerializerProvider> providers = new ArrayList<>();
    private final List<SubscriptionListener> listeners = new ArrayList<>();
    private final List<String> required = new ArrayList<>();
    private volatile Hooks hooks = Hooks.of(interceptors.services(), authorizers, providers, listeners, required);

    @Activate
    public TopicBroker(BundleContext context, Map<String, Object> properties) {
        this(new Installation(Path.of(context.getProperty("karaf.etc"))), properties);
    }

    public TopicBroker(Installation installation, Map<String, Object> properties) {
        keeping = new Keeping(BoundTopics.of(installation));
        publishing = new Publishing(registry, keeping, retained);
        tracing = new Tracing(registry, keeping, publishing);
        configure(properties);
    }

    @Modified
    public void configure(Map<String, Object> properties) {
        BrokerConfig config = settings.apply(properties);
        long budget = config.subscriptionBudgetBytes();
        registry.configure(
                config.maxSubscriptionsPerUser(),
                budget > 0 ? budget : Runtime.getRuntime().maxMemory() / 4);
        registry.engines.setMaxFilterBytes(config.maxFilterBytes());
        publishing.setEcho(config.echo());
        retained.setBudget(
                config.retainedBudgetBytes() > 0
                        ? config.retainedBudgetBytes()
                        : Runtime.getRuntime().maxMemory() / 8);
        changeHooks(() -> {
            required.clear();
            required.addAll(List.of(config.requiredHooks()));
        });
    }

    /** Clients stay connected, and subscribe again as soon as there is a broker. */
    @Deactivate
    @Override
    public void close() {
        registry.close();
        tracing.close();
        for (Client client : registry.clients()) {
            if (!client.snapshot().isEmpty()) {
                forget(client.session);
                Subscribing.tellLost(client.session, false);
            }
        }
    }

    @Override
    public Set<Integer> frameTypes() {
        return Set.of(
                Frames.PUBLISH, Frames.SUBSCRIBE, Frames.UNSUBSCRIBE, Frames.RECALL, HubFrames.MISSED, HubFrames.TRACE);
    }

    @Override
    public boolean handle(Request request, int type, ByteReader frame) {
        if (type == HubFrames.MISSED) {
            return request.isOffloaded() && reportMissed(request, frame);
        }
        Hooks current = hooks;
        if (type == HubFrames.TRACE) {
            tracing.answer(request, frame, current);
            return true;
        }
        current.checkComplete();
        return switch (type) {
            case Frames.PUBLISH -> publishing.publish(request, frame, current);
            case Frames.SUBSCRIBE -> subscribing.subscribe(request, frame, current);
            case Frames.RECALL -> recalling.recall(request, frame, current);
            default -> subscribing.unsubscribe(request, frame, current);
        };
    }

    private boolean reportMissed(Request request, ByteReader frame) {
        Client hub = registry.clientOf(request.session());
        MissedReport report = Objects.requireNonNullElseGet(hub.missed, MissedReport::new);
        hub.missed = report.add(registry, request.session().sender().hub(), frame) ? null : report;
        return true;
    }

    @Override
    public void cross(@Nullable Crossing crossing) {
        registry.cross(crossing);
    }

    @Override
    public Set<String> actions() {
        return Set.of(Names.SUBSCRIPTION_LIST, Names.SUBSCRIPTION_SUSPEND, Names.SUBSCRIPTION_RESUME, Names.TRACE);
    }

    @Override
    public CompletableFuture<Message> handle(ActionCall call) {
        return call.action().equals(Names.TRACE)
                ? tracing.trace(call, hooks)
                : CompletableFuture.completedFuture(actions.handle(call));
    }

    @Override
    public List<Interest> interests() {
        return registry.all()
                .map(entry -> new Interest(
                        entry.session(),
                        entry.pattern(),
                        entry.condition() == null
                                ? Filter.everything()
                                : entry.condition().filter()))
                .toList();
    }

    @Override
    public List<TopicPattern> topicsOf(Session client) {
        return registry.find(client).stream()
                .flatMap(found -> found.snapshot().stream())
                .map(Entry::pattern)
                .distinct()
                .toList();
    }

    @Override
    public List<Session> clientsOf(String topic) {
        return registry.on(topic).map(route -> route.client.session).distinct().toList();
    }

    @Override
    public void permissionsChanged(Session session) {
        registry.find(session).ifPresent(subscribing::review);
    }

    @Override
    public void closed(Session session, WaypostException reason) {
        forget(session);
    }

    private void forget(Session session) {
        registry.find(session).ifPresent(client -> tellEnded(session, registry.forget(client)));
    }

    private void tellEnded(Session session, List<TopicPattern> patterns) {
        hooks.tell(patterns, (listener, pattern) -> listener.unsubscribed(session, pattern));
    }

    @Reference(cardinality = ReferenceCardinality.OPTIONAL, policy = DYNAMIC)
    public void setEngine(FilterEngine engine) {
        changeEngine(engine);
    }

    /** Clients stay connected, keep their other subscriptions, and ask for the filtered ones again. */
    public void unsetEngine(FilterEngine engine) {
        Filtering current = registry.engines.current();
        if (current != null && current.engine.equals(engine)) {
            changeEngine(null);
        }
    }

    @Reference(cardinality = ReferenceCardinality.OPTIONAL, policy = DYNAMIC)
    public void setKeeper(Keeper keeper) {
        keeping.use(keeper);
    }

    public void unsetKeeper(Keeper keeper) {
        keeping.lose(keeper);
    }

    @Reference(cardinality = ReferenceCardinality.OPTIONAL, policy = DYNAMIC)
    public void setStore(Store store) {
        retained.use(store);
    }

    public void unsetStore(Store store) {
        retained.lose(store);
    }

    private void changeEngine(@Nullable FilterEngine engine) {
        registry.engines.use(engine);
        for (Client client : registry.clients()) {
            List<TopicPattern> ended = registry.forgetUnserved(client);
            if (!ended.isEmpty()) {
                tellEnded(client.session, ended);
                Subscribing.tellLost(client.session, true);
            }
        }
    }

    @Override
    public String part() {
        return "broker";
    }

    @Override
    public Map<String, Object> figures() {
        Map<String, Object> figures = new HashMap<>(retained.figures());
        figures.put("subscriptions", registry.count());
        return figures;
    }

    @Override
    public List<String> problems() {
        return Stream.of(settings.problems().stream(), hooks.problems().stream(), registry.engines.problem().stream())
                .flatMap(each -> each)
                .toList();
    }

    private synchronized void changeHooks(Runnable change) {
        change.run();
        hooks = Hooks.of(interceptors.services(), authorizers, providers, listeners, required);
    }

    @Reference(cardinality = MULTIPLE, policy = DYNAMIC, updated = "addInterceptor")
    public void addInterceptor(PublishInterceptor hook, Map<String, Object> properties) {
        changeHooks(() -> interceptors.put(hook, properties));
    }

    public void removeInterceptor(PublishInterceptor hook) {
        changeHooks(() -> interceptors.remove(hook));
    }

    @Reference(cardinality = MULTIPLE, policy = DYNAMIC)
    public void addAuthorizer(RequestAuthorizer hook) {
        changeHooks(() -> authorizers.add(hook));
    }

    public void removeAuthorizer(RequestAuthorizer hook) {
        changeHooks(() -> authorizers.remove(hook));
    }

    @Reference(cardinality = MULTIPLE, policy = DYNAMIC)
    public void addSerializers(BodySerializerProvider hook) {
        changeHooks(() -> providers.add(hook));
    }

    public void removeSerializers(BodySerializerProvider hook) {
        changeHooks(() -> providers.remove(hook));
    }

    @Reference(cardinality = MULTIPLE, policy = DYNAMIC)
    public void addListener(SubscriptionListener hook) {
        changeHooks(() -> listeners.add(hook));
    }

    public void removeListener(SubscriptionListener hook) {
        changeHooks(() -> listeners.remove(hook));
    }
}
