package io.waypost.shell.internal;

import io.waypost.ErrorCode;
import io.waypost.auth.Accounts;
import io.waypost.wire.Installation;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.osgi.framework.BundleContext;
import org.osgi.framework.ServiceObjects;
import org.osgi.framework.ServiceReference;

/** The services that one run of a command borrows. For one thread. */
final class Services implements AutoCloseable {

    private final BundleContext context;
    private final List<Runnable> returns = new ArrayList<>();

    Services(BundleContext context) {
        this.context = context;
    }

    <T> T borrow(Class<T> type, String ifAbsent) {
        ServiceReference<T> reference = context.getServiceReference(type);
        ServiceObjects<T> objects = reference == null ? null : context.getServiceObjects(reference);
        T service = objects == null ? null : objects.getService();
        if (objects == null || service == null) {
            throw ErrorCode.UNAVAILABLE.because(ifAbsent);
        }
        returns.add(() -> {
            if (objects.getServiceReference().getBundle() != null) {
                objects.ungetService(service);
            }
        });
        return service;
    }

    Accounts accounts() {
        return borrow(Accounts.class, "The hub's auth service is not running. See waypost:status.");
    }

    Installation installation() {
        return new Installation(Path.of(context.getProperty("karaf.etc")));
    }

    @Override
    public void close() {
        returns.forEach(Runnable::run);
    }
}
