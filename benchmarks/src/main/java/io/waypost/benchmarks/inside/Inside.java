package io.waypost.benchmarks.inside;

import io.waypost.cli.internal.load.Load;
import io.waypost.cli.internal.load.LoadClient;
import io.waypost.cli.internal.load.WaypostLoadClient;
import io.waypost.client.Hubs;
import io.waypost.dispatcher.ActionCall;
import io.waypost.dispatcher.ActionHandler;
import io.waypost.dispatcher.HubStatus;
import io.waypost.message.Message;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import javax.management.JMException;
import javax.management.ObjectName;
import org.osgi.framework.BundleActivator;
import org.osgi.framework.BundleContext;
import org.osgi.service.event.EventAdmin;

/** Runs a load between two clients in the container, and says how much the hub has allocated. */
public final class Inside implements BundleActivator {
    public static final String ACTION = "bench-inside";

    @Override
    public void start(BundleContext context) {
        context.registerService(ActionHandler.class, new Handler(context), null);
    }

    @Override
    public void stop(BundleContext context) {}

    private record Handler(BundleContext context) implements ActionHandler {

        @Override
        public Set<String> actions() {
            return Set.of(ACTION);
        }

        /** Without a {@code way} it runs nothing. */
        @Override
        public CompletableFuture<Message> handle(ActionCall call) throws JMException {
            Message request = call.request();
            if (!request.has("way")) {
                Object allocated = ManagementFactory.getPlatformMBeanServer()
                        .getAttribute(
                                new ObjectName(ManagementFactory.THREAD_MXBEAN_NAME), "TotalThreadAllocatedBytes");
                return CompletableFuture.completedFuture(Message.of(
                        "allocated",
                        allocated,
                        "sent",
                        service(HubStatus.class).report().group("counters").integer("messagesSent")));
            }
            call.allow(Duration.ofMinutes(5));
            return CompletableFuture.supplyAsync(() -> Message.of("rate", rate(request)));
        }

        private double rate(Message request) {
            Duration duration = Duration.ofMillis(request.integer("millis"));
            Load load = new Load((int) request.integer("size"), (int) request.integer("subscribers"), 1);
            try {
                return load.deliveriesASecond(() -> client(request.string("way")), duration, duration);
            } catch (InterruptedException e) {
                throw new IllegalStateException(e);
            }
        }

        private LoadClient client(String way) {
            return way.equals("hub")
                    ? new WaypostLoadClient(service(Hubs.class).connect("bench", Message.EMPTY))
                    : new EventAdminClient(context, service(EventAdmin.class), way.equals("sendEvent"));
        }

        private <T> T service(Class<T> type) {
            return context.getService(context.getServiceReference(type));
        }
    }
}
