package io.waypost.store.internal;

import io.waypost.dispatcher.Snapshots;
import io.waypost.dispatcher.StatusSource;
import io.waypost.dispatcher.config.Settings;
import io.waypost.store.Store;
import io.waypost.store.StoreFolder;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.osgi.annotation.bundle.Capability;
import org.osgi.framework.BundleContext;
import org.osgi.framework.ServiceRegistration;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.ConfigurationPolicy;
import org.osgi.service.component.annotations.Deactivate;
import org.osgi.service.component.annotations.Modified;
import org.osgi.service.metatype.annotations.Designate;

/** Runs the {@link RocksStore} in the container. */
@Component(configurationPid = StoreConfig.PID, configurationPolicy = ConfigurationPolicy.REQUIRE, immediate = true)
@Designate(ocd = StoreConfig.class)
@Capability(
        namespace = "osgi.service",
        attribute = "objectClass:List<String>=io.waypost.store.Store",
        effective = "active")
public final class StoreComponent implements StatusSource {

    private final Settings<StoreConfig> settings = new Settings<>(StoreConfig.class, StoreConfig.PID, Map.of());
    private final Path base;
    private final RocksStore store;
    private final ServiceRegistration<?> registration;
    private volatile StoreFolder configured;

    @Activate
    public StoreComponent(BundleContext context, Map<String, Object> properties) {
        StoreConfig config = settings.apply(properties);
        base = Path.of(context.getProperty("karaf.base"));
        configured = StoreFolder.of(base, config.directory());
        store = new RocksStore(configured, config.reserveBytes());
        registration =
                context.registerService(new String[] {Store.class.getName(), Snapshots.class.getName()}, store, null);
    }

    @Modified
    void configure(Map<String, Object> properties) {
        StoreConfig config = settings.apply(properties);
        configured = StoreFolder.of(base, config.directory());
        store.setReserve(config.reserveBytes());
    }

    @Deactivate
    void close() {
        registration.unregister();
        store.close();
    }

    @Override
    public String part() {
        return "store";
    }

    @Override
    public Map<String, Object> figures() {
        return Map.of("store", store.folder().path().toString(), "diskFreeBytes", store.freeBytes());
    }

    @Override
    public List<String> problems() {
        List<String> problems = new ArrayList<>(settings.problems());
        problems.addAll(store.problems());
        if (!configured.equals(store.folder())) {
            problems.add(
                    "The store stays in %s until the hub starts again. Stop the hub, and move it to %s before that."
                            .formatted(store.folder().path(), configured.path()));
        }
        return problems;
    }
}
