package io.waypost.benchmarks.inside;

import io.waypost.cli.internal.load.LoadClient;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import org.osgi.framework.BundleContext;
import org.osgi.framework.FrameworkUtil;
import org.osgi.framework.ServiceRegistration;
import org.osgi.service.event.Event;
import org.osgi.service.event.EventAdmin;
import org.osgi.service.event.EventConstants;
import org.osgi.service.event.EventHandler;

/** Loads Karaf's Event Admin, which is Felix's, with its default settings. */
final class EventAdminClient implements LoadClient {
    private final BundleContext context;
    private final EventAdmin eventAdmin;
    private final boolean synchronous;
    private final List<ServiceRegistration<?>> handlers = new ArrayList<>();

    EventAdminClient(BundleContext context, EventAdmin eventAdmin, boolean synchronous) {
        this.context = context;
        this.eventAdmin = eventAdmin;
        this.synchronous = synchronous;
    }

    @Override
    public String separator() {
        return "/";
    }

    @Override
    public void publish(String topic, byte[] body) {
        Event event = new Event(topic, Map.of("body", body));
        if (synchronous) {
            eventAdmin.sendEvent(event);
        } else {
            eventAdmin.postEvent(event);
        }
    }

    @Override
    public void subscribe(List<String> topics, Consumer<ByteBuffer> bodies) {
        EventHandler handler = event -> bodies.accept(ByteBuffer.wrap((byte[]) event.getProperty("body")));
        handlers.add(context.registerService(
                EventHandler.class, handler, FrameworkUtil.asDictionary(Map.of(EventConstants.EVENT_TOPIC, topics))));
    }

    @Override
    public void echo(String name) {
        throw new UnsupportedOperationException("Event Admin has no requests.");
    }

    @Override
    public Function<byte[], Asked<?>> requester(String name) {
        throw new UnsupportedOperationException("Event Admin has no requests.");
    }

    @Override
    public void close() {
        handlers.forEach(ServiceRegistration::unregister);
    }
}
