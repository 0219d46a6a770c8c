package io.waypost.client.internal;

import io.waypost.WaypostException;
import io.waypost.client.Hub;
import io.waypost.client.Hubs;
import io.waypost.message.Message;
import io.waypost.transport.LocalTransport;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Function;
import org.osgi.annotation.bundle.Capability;
import org.osgi.framework.Bundle;
import org.osgi.framework.BundleContext;
import org.osgi.framework.PrototypeServiceFactory;
import org.osgi.framework.ServiceRegistration;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.Deactivate;
import org.osgi.service.component.annotations.Reference;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Offers the {@link Hub} and {@link Hubs} services. Each bundle, or each reference that asks for a prototype, gets its
 * own, whose clients close when it is let go.
 */
@Component(
        immediate = true,
        service = {})
@Capability(
        namespace = "osgi.service",
        attribute = "objectClass:List<String>=io.waypost.client.Hub",
        effective = "active")
@Capability(
        namespace = "osgi.service",
        attribute = "objectClass:List<String>=io.waypost.client.Hubs",
        effective = "active")
public final class BundleHubs {

    private static final Logger LOG = LoggerFactory.getLogger(BundleHubs.class);

    private record Factory<T>(Function<String, T> open, Consumer<T> close) implements PrototypeServiceFactory<T> {

        @Override
        public T getService(Bundle bundle, ServiceRegistration<T> unused) {
            return open.apply(nameOf(bundle));
        }

        @Override
        public void ungetService(Bundle bundle, ServiceRegistration<T> unused, T service) {
            try {
                close.accept(service);
            } catch (WaypostException e) {
                LOG.warn("A client of bundle {} closed with a failure. {}", bundle.getSymbolicName(), e.getMessage());
            }
        }
    }

    private final List<ServiceRegistration<?>> registrations;

    @Activate
    public BundleHubs(@Reference LocalTransport transport, BundleContext context) {
        registrations = List.of(
                context.registerService(
                        Hubs.class,
                        new Factory<Hubs>(
                                bundle -> new LocalHubs(transport, bundle), hubs -> ((LocalHubs) hubs).close()),
                        null),
                context.registerService(
                        Hub.class,
                        new Factory<Hub>(
                                bundle -> new LocalHubs(transport, bundle).connect(bundle, Message.EMPTY), Hub::close),
                        null));
    }

    static String nameOf(Bundle bundle) {
        return Objects.requireNonNullElse(bundle.getSymbolicName(), "id" + bundle.getBundleId());
    }

    @Deactivate
    void close() {
        registrations.forEach(ServiceRegistration::unregister);
    }
}
