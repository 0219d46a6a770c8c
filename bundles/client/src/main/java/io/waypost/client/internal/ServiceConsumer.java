package io.waypost.client.internal;

import static java.util.Objects.requireNonNull;

import io.waypost.ErrorCode;
import io.waypost.WaypostException;
import io.waypost.client.QueueConsumer;
import io.waypost.message.Message;
import io.waypost.text.Printable;
import io.waypost.time.Threads;
import io.waypost.transport.LocalTransport;
import java.lang.reflect.Proxy;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.osgi.framework.BundleContext;
import org.osgi.framework.Constants;
import org.osgi.framework.ServiceReference;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One service as a consumer of queued calls. It is registered on a thread of its own, which tries until the hub takes it,
 * so that the bundle which published it never waits. Any thread may call it.
 */
public final class ServiceConsumer {

    static final String QUEUE = "waypost.queue";

    private static final String GROUP = "waypost.group";
    private static final String KEEP_GROUP = "waypost.keepGroup";
    private static final Logger LOG = LoggerFactory.getLogger(ServiceConsumer.class);
    private static final Duration PAUSE = Duration.ofSeconds(1);

    private final LocalTransport transport;
    private final BundleContext context;
    private final ServiceReference<Object> reference;
    private final Set<List<String>> groupsInUse;
    private final String bundle;
    private final List<QueueConsumer> consumers = new CopyOnWriteArrayList<>();
    private List<String> wanted = List.of();
    private @Nullable ExecutorService thread;
    private volatile @Nullable LocalHubs hubs;
    private final List<List<String>> claimed = new CopyOnWriteArrayList<>();

    ServiceConsumer(
            LocalTransport transport,
            BundleContext context,
            ServiceReference<Object> reference,
            Set<List<String>> groupsInUse) {
        this.transport = transport;
        this.context = context;
        this.reference = reference;
        this.groupsInUse = groupsInUse;
        this.bundle = BundleHubs.nameOf(reference.getBundle());
    }

    private List<String> texts(String property) {
        Object value = reference.getProperty(property);
        Stream<?> values = value instanceof Collection<?> list
                ? list.stream()
                : value instanceof Object[] array ? Stream.of(array) : Stream.ofNullable(value);
        return values.map(String::valueOf).toList();
    }

    private List<String> properties() {
        return List.of(texts(QUEUE).toString(), texts(GROUP).toString());
    }

    synchronized void start() {
        wanted = properties();
        LocalHubs own = new LocalHubs(transport, bundle);
        hubs = own;
        thread = Threads.bounded("service-consumer", 1);
        thread.execute(() -> register(own));
    }

    synchronized void restartIfChanged() {
        if (!wanted.equals(properties())) {
            stop(false);
            start();
        }
    }

    private void register(LocalHubs own) {
        Object service = context.getService(reference);
        if (service == null) {
            return;
        }
        try {
            List<Class<?>> types = new ArrayList<>();
            for (String type : texts(Constants.OBJECTCLASS)) {
                types.add(Class.forName(type, false, service.getClass().getClassLoader()));
            }
            ClientHub hub = (ClientHub) own.connect(bundle, Message.EMPTY);
            String group =
                    texts(GROUP).stream().findFirst().orElseGet(() -> claimUsualGroup(service, types.getFirst()));
            insist(queue -> hub.queue(queue).register(group, types, service));
        } catch (ClassNotFoundException | WaypostException e) {
            if (!Thread.currentThread().isInterrupted()) {
                LOG.error(
                        "A service of bundle {} gets no calls from {}. {}",
                        bundle,
                        texts(QUEUE),
                        WaypostException.describe(e));
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    /** The name must be the same at each start, which a lambda's class is not, and nor is the order of two services. */
    private String claimUsualGroup(Object service, Class<?> type) {
        Class<?> own = service.getClass();
        String property = texts("service.factoryPid").isEmpty() ? "component.name" : Constants.SERVICE_PID;
        String name = bundle + "/"
                + texts(property).stream()
                        .findFirst()
                        .orElse((own.isSynthetic() || Proxy.isProxyClass(own) ? type : own).getName());
        for (String queue : texts(QUEUE)) {
            if (!groupsInUse.add(List.of(queue, name))) {
                throw ErrorCode.INVALID.because("Another has the group %s there. Give each a %s property."
                        .formatted(Printable.quote(name), GROUP));
            }
            claimed.add(List.of(queue, name));
        }
        return name;
    }

    /** A rule may be added, and the queues may start, at any time. */
    private void insist(Function<String, QueueConsumer> registration) throws InterruptedException {
        List<String> left = new ArrayList<>(texts(QUEUE));
        for (boolean first = true; !left.isEmpty(); first = false) {
            Thread.sleep(first ? 0 : PAUSE.toMillis());
            for (String queue : List.copyOf(left)) {
                try {
                    consumers.add(registration.apply(queue));
                    left.remove(queue);
                } catch (WaypostException e) {
                    if (first && !Thread.currentThread().isInterrupted()) {
                        LOG.warn("A service of bundle {} gets no calls from {} yet. {}", bundle, queue, e.getMessage());
                    }
                }
            }
        }
    }

    /** A service also goes when its bundle is updated or the hub stops, so its group stays unless it says otherwise. */
    synchronized void stop(boolean serviceHasGone) {
        Threads.stop(requireNonNull(thread));
        try (LocalHubs own = requireNonNull(hubs)) {
            if (serviceHasGone && texts(KEEP_GROUP).contains("false")) {
                consumers.forEach(QueueConsumer::remove);
            }
        } catch (WaypostException e) {
            LOG.warn("A consumer of bundle {} closed with a failure. {}", bundle, e.getMessage());
        }
        consumers.clear();
        claimed.forEach(groupsInUse::remove);
        claimed.clear();
        context.ungetService(reference);
    }
}
