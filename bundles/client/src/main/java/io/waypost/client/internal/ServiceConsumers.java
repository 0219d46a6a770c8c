package io.waypost.client.internal;

import io.waypost.transport.LocalTransport;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.osgi.framework.BundleContext;
import org.osgi.framework.InvalidSyntaxException;
import org.osgi.framework.ServiceReference;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.Deactivate;
import org.osgi.service.component.annotations.Reference;
import org.osgi.util.tracker.ServiceTracker;
import org.osgi.util.tracker.ServiceTrackerCustomizer;

/** Makes each service that has a {@code waypost.queue} property a consumer of the calls in that queue, as its own bundle. */
@Component(
        immediate = true,
        service = {})
public final class ServiceConsumers implements ServiceTrackerCustomizer<Object, ServiceConsumer> {

    private final LocalTransport transport;
    private final BundleContext context;

    /** By queue, those that no property has named. */
    private final Set<List<String>> groupsInUse = ConcurrentHashMap.newKeySet();

    private final ServiceTracker<Object, ServiceConsumer> tracker;

    private volatile boolean closing;

    @Activate
    public ServiceConsumers(@Reference LocalTransport transport, BundleContext context) throws InvalidSyntaxException {
        this.transport = transport;
        this.context = context;
        tracker = new ServiceTracker<>(context, context.createFilter("(" + ServiceConsumer.QUEUE + "=*)"), this);
        tracker.open(true);
    }

    @Deactivate
    void close() {
        closing = true;
        tracker.close();
    }

    @Override
    public ServiceConsumer addingService(ServiceReference<Object> reference) {
        ServiceConsumer consumer = new ServiceConsumer(transport, context, reference, groupsInUse);
        consumer.start();
        return consumer;
    }

    @Override
    public void modifiedService(ServiceReference<Object> reference, ServiceConsumer consumer) {
        consumer.restartIfChanged();
    }

    @Override
    public void removedService(ServiceReference<Object> reference, ServiceConsumer consumer) {
        consumer.stop(!closing);
    }
}
