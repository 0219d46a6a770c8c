package io.waypost.dispatcher.internal;

import static org.osgi.service.component.annotations.ReferenceCardinality.MULTIPLE;
import static org.osgi.service.component.annotations.ReferenceCardinality.OPTIONAL;
import static org.osgi.service.component.annotations.ReferencePolicy.DYNAMIC;

import io.waypost.dispatcher.ActionHandler;
import io.waypost.dispatcher.FrameHandler;
import io.waypost.dispatcher.HubStatus;
import io.waypost.dispatcher.SessionListener;
import io.waypost.dispatcher.Sessions;
import io.waypost.dispatcher.StatusSource;
import io.waypost.dispatcher.access.Authenticator;
import io.waypost.dispatcher.access.Authorizer;
import io.waypost.dispatcher.access.LoginInterceptor;
import io.waypost.dispatcher.gateway.Gateways;
import io.waypost.dispatcher.hubs.OtherHubs;
import io.waypost.dispatcher.internal.session.SessionControl;
import io.waypost.dispatcher.internal.status.HubBean;
import io.waypost.time.Ticker;
import io.waypost.transport.LocalTransport;
import io.waypost.transport.Transport;
import io.waypost.wire.Installation;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.osgi.annotation.bundle.Capability;
import org.osgi.framework.Bundle;
import org.osgi.framework.BundleContext;
import org.osgi.framework.ServiceFactory;
import org.osgi.framework.ServiceRegistration;
import org.osgi.framework.startlevel.BundleStartLevel;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.ConfigurationPolicy;
import org.osgi.service.component.annotations.Deactivate;
import org.osgi.service.component.annotations.Modified;
import org.osgi.service.component.annotations.Reference;
import org.osgi.service.metatype.annotations.Designate;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Runs the {@link Dispatcher} in the container. Everything that plugs in is a dynamic reference, so its coming and going
 * drops no connection. It waits for its configuration, so that it never listens by defaults that the operator has changed.
 */
@Component(
        configurationPid = DispatcherConfig.PID,
        configurationPolicy = ConfigurationPolicy.REQUIRE,
        immediate = true,
        service = {})
@Designate(ocd = DispatcherConfig.class)
@Capability(
        namespace = "osgi.service",
        attribute = "objectClass:List<String>=io.waypost.transport.LocalTransport",
        effective = "active")
@Capability(
        namespace = "osgi.service",
        attribute = "objectClass:List<String>=io.waypost.dispatcher.HubStatus",
        effective = "active")
@Capability(
        namespace = "osgi.service",
        attribute = "objectClass:List<String>=io.waypost.dispatcher.Sessions",
        effective = "active")
@Capability(
        namespace = "osgi.service",
        attribute = "objectClass:List<String>=io.waypost.dispatcher.hubs.OtherHubs",
        effective = "active")
@Capability(
        namespace = "osgi.service",
        attribute = "objectClass:List<String>=io.waypost.dispatcher.gateway.Gateways",
        effective = "active")
public final class DispatcherComponent {

    private static final Logger LOG = LoggerFactory.getLogger(DispatcherComponent.class);

    private static final String OPTIONAL_PART = ";optional";

    private final BundleContext context;
    private final Dispatcher dispatcher;
    private final HubBean bean;
    private final Ticker starter =
            new Ticker("starter", failure -> LOG.error("Could not offer the hub to bundles.", failure));
    private final List<ServiceRegistration<?>> registrations = new CopyOnWriteArrayList<>();
    private volatile boolean offered;

    @Activate
    public DispatcherComponent(@Reference Transport transport, BundleContext context, Map<String, Object> properties) {
        this.context = context;
        Installation installation = new Installation(Path.of(context.getProperty("karaf.etc")));
        String version = context.getBundle().getVersion().toString().replace(".SNAPSHOT", "-SNAPSHOT");
        dispatcher = new Dispatcher(transport, installation, version, this::installedParts, properties);
        bean = new HubBean(dispatcher.status());
        registrations.add(context.registerService(HubStatus.class, dispatcher.status(), null));
        registrations.add(context.registerService(Sessions.class, new SessionsForEachBundle(dispatcher), null));
        registrations.add(context.registerService(OtherHubs.class, dispatcher.otherHubs(), null));
        registrations.add(context.registerService(Gateways.class, dispatcher.gateways(), null));
        starter.after(Duration.ZERO, this::offerOnceReady);
    }

    private record SessionsForEachBundle(Dispatcher dispatcher) implements ServiceFactory<Sessions> {

        @Override
        public Sessions getService(Bundle bundle, ServiceRegistration<Sessions> registration) {
            return dispatcher.sessions();
        }

        @Override
        public void ungetService(Bundle bundle, ServiceRegistration<Sessions> registration, Sessions sessions) {
            ((SessionControl) sessions).close();
        }
    }

    private Set<String> installedParts() {
        Set<String> parts = Stream.of(context.getBundles())
                .flatMap(bundle -> awaitedPart(bundle).stream())
                .collect(Collectors.toCollection(TreeSet::new));
        if (!offered) {
            parts.add("bundles");
        }
        return parts;
    }

    /** A part whose header ends in {@code ;optional} is not waited for while the operator has it stopped. */
    private static Optional<String> awaitedPart(Bundle bundle) {
        return Optional.ofNullable(bundle.getHeaders("").get("Waypost-Part"))
                .filter(header -> !header.endsWith(OPTIONAL_PART)
                        || (bundle.getState() != Bundle.UNINSTALLED
                                && bundle.adapt(BundleStartLevel.class).isPersistentlyStarted()))
                .map(header -> header.replace(OPTIONAL_PART, ""));
    }

    /** A component that subscribes as it activates would otherwise block the thread that is still starting the broker. */
    private void offerOnceReady() {
        if (dispatcher.status().missingParts().equals(Set.of("bundles"))) {
            registrations.add(context.registerService(LocalTransport.class, dispatcher, null));
            offered = true;
            LOG.info("The hub is ready.");
        } else {
            starter.after(Ticker.TICK, this::offerOnceReady);
        }
    }

    @Modified
    void configure(Map<String, Object> properties) {
        dispatcher.configure(properties);
    }

    @Deactivate
    void close() {
        starter.close();
        registrations.forEach(ServiceRegistration::unregister);
        bean.close();
        dispatcher.stop();
    }

    @Reference(cardinality = OPTIONAL, policy = DYNAMIC)
    void setAuthenticator(Authenticator service) {
        dispatcher.roster().setAuthenticator(service);
    }

    void unsetAuthenticator(Authenticator service) {
        dispatcher.roster().unsetAuthenticator(service);
    }

    @Reference(cardinality = OPTIONAL, policy = DYNAMIC)
    void setAuthorizer(Authorizer service) {
        dispatcher.roster().setAuthorizer(service);
    }

    void unsetAuthorizer(Authorizer service) {
        dispatcher.roster().unsetAuthorizer(service);
    }

    @Reference(cardinality = MULTIPLE, policy = DYNAMIC)
    void addFrameHandler(FrameHandler service) {
        dispatcher.extensions().add(service);
    }

    void removeFrameHandler(FrameHandler service) {
        dispatcher.extensions().remove(service);
    }

    @Reference(cardinality = MULTIPLE, policy = DYNAMIC, updated = "addActionHandler")
    void addActionHandler(ActionHandler service, Map<String, Object> properties) {
        dispatcher.extensions().actions.put(service, properties);
    }

    void removeActionHandler(ActionHandler service) {
        dispatcher.extensions().actions.remove(service);
    }

    @Reference(cardinality = MULTIPLE, policy = DYNAMIC, updated = "addLoginInterceptor")
    void addLoginInterceptor(LoginInterceptor service, Map<String, Object> properties) {
        dispatcher.extensions().loginInterceptors.put(service, properties);
    }

    void removeLoginInterceptor(LoginInterceptor service) {
        dispatcher.extensions().loginInterceptors.remove(service);
    }

    @Reference(cardinality = MULTIPLE, policy = DYNAMIC)
    void addSessionListener(SessionListener service) {
        dispatcher.extensions().events.add(service);
    }

    void removeSessionListener(SessionListener service) {
        dispatcher.extensions().events.remove(service);
    }

    @Reference(cardinality = MULTIPLE, policy = DYNAMIC)
    void addStatusSource(StatusSource service) {
        dispatcher.status().sources().add(service);
    }

    void removeStatusSource(StatusSource service) {
        dispatcher.status().sources().remove(service);
    }
}
