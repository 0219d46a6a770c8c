package io.waypost.auth.internal;

import io.waypost.auth.Accounts;
import io.waypost.dispatcher.StatusSource;
import io.waypost.dispatcher.access.Authenticator;
import io.waypost.dispatcher.access.Authorizer;
import io.waypost.wire.Installation;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.karaf.jaas.config.JaasRealm;
import org.osgi.annotation.bundle.Capability;
import org.osgi.framework.BundleContext;
import org.osgi.framework.FrameworkUtil;
import org.osgi.framework.ServiceRegistration;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.ConfigurationPolicy;
import org.osgi.service.component.annotations.Deactivate;
import org.osgi.service.component.annotations.Modified;
import org.osgi.service.component.annotations.Reference;
import org.osgi.service.component.annotations.ReferenceCardinality;
import org.osgi.service.component.annotations.ReferencePolicy;
import org.osgi.service.metatype.annotations.Designate;

/** Runs {@link Auth} in the container. */
@Component(configurationPid = AuthConfig.PID, configurationPolicy = ConfigurationPolicy.REQUIRE, immediate = true)
@Designate(ocd = AuthConfig.class)
@Capability(
        namespace = "osgi.service",
        attribute = "objectClass:List<String>=io.waypost.auth.Accounts",
        effective = "active")
public final class AuthComponent {

    private static final String OWN = "waypost.own";

    private final Auth auth;
    private final List<ServiceRegistration<?>> registrations;

    @Activate
    public AuthComponent(BundleContext context, Map<String, Object> properties) {
        auth = new Auth(new Installation(Path.of(context.getProperty("karaf.etc"))), properties);
        registrations = List.of(
                context.registerService(
                        JaasRealm.class, auth.ownRealm(), FrameworkUtil.asDictionary(Map.of(OWN, true))),
                context.registerService(Accounts.class, auth.accounts(), null),
                context.registerService(Authorizer.class, auth, null),
                context.registerService(Authenticator.class, auth.authenticator(), null),
                context.registerService(StatusSource.class, auth, null));
    }

    @Modified
    void configure(Map<String, Object> properties) {
        auth.configure(properties);
    }

    @Deactivate
    void close() {
        registrations.forEach(ServiceRegistration::unregister);
        auth.close();
    }

    @Reference(
            cardinality = ReferenceCardinality.MULTIPLE,
            policy = ReferencePolicy.DYNAMIC,
            target = "(!(" + OWN + "=*))")
    void addRealm(JaasRealm realm) {
        auth.otherRealms().add(realm);
    }

    void removeRealm(JaasRealm realm) {
        auth.otherRealms().remove(realm);
    }
}
