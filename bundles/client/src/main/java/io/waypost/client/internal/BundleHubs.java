package io.waypost.client.internal;

import io.waypost.WaypostException;
import io.waypost.client.Hub;
import io.waypost.transport.LocalTransport;
import java.util.Objects;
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
 * Offers the {@link Hub} service. Each bundle, or each reference that asks for a prototype, gets a client of its own,
 * which closes when it is let go.
 */
@Component(
        immediate = true,
        service = {})
@Capability(
        namespace = "osgi.service",
        attribute = "objectClass:List<String>=io.waypost.client.Hub",
        effective = "active")
public final class BundleHubs implements PrototypeServiceFactory<Hub> {

    private static final Logger LOG = LoggerFactory.getLogger(BundleHubs.class);

    private final LocalTransport transport;
    private final ServiceRegistration<Hub> registration;

    @Activate
    public BundleHubs(@Reference LocalTransport transport, BundleContext context) {
        this.transport = transport;
        registration = context.registerService(Hub.class, this, null);
    }

    @Override
    public Hub getService(Bundle bundle, ServiceRegistration<Hub> unused) {
        return ClientHub.connectLocally(
                transport, Objects.requireNonNullElse(bundle.getSymbolicName(), "id" + bundle.getBundleId()));
    }

    @Override
    public void ungetService(Bundle bundle, ServiceRegistration<Hub> unused, Hub hub) {
        try {
            hub.close();
        } catch (WaypostException e) {
            LOG.warn("The client of bundle {} closed with a failure. {}", bundle.getSymbolicName(), e.getMessage());
        }
    }

    @Deactivate
    void close() {
        registration.unregister();
    }
}
