package io.waypost.events.internal;

import io.waypost.ErrorCode;
import io.waypost.WaypostException;
import io.waypost.client.Delivery;
import io.waypost.client.Gap;
import io.waypost.client.Hub;
import io.waypost.client.Hubs;
import io.waypost.client.Listener;
import io.waypost.client.Observer;
import io.waypost.client.SubscribeOption;
import io.waypost.dispatcher.StatusSource;
import io.waypost.dispatcher.config.Settings;
import io.waypost.message.Message;
import io.waypost.text.Printable;
import io.waypost.topic.TopicPattern;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.Stream;
import org.osgi.framework.BundleContext;
import org.osgi.framework.FrameworkUtil;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.ConfigurationPolicy;
import org.osgi.service.component.annotations.Deactivate;
import org.osgi.service.component.annotations.Modified;
import org.osgi.service.component.annotations.Reference;
import org.osgi.service.event.EventAdmin;
import org.osgi.service.event.EventConstants;
import org.osgi.service.event.EventHandler;
import org.osgi.service.metatype.annotations.Designate;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Bridges the configured topics. With none it has no client and no handler. A change of settings starts it anew. */
@Component(
        configurationPid = EventsConfig.PID,
        configurationPolicy = ConfigurationPolicy.REQUIRE,
        immediate = true,
        service = StatusSource.class)
@Designate(ocd = EventsConfig.class)
public final class Bridge implements StatusSource, AutoCloseable {

    private static final Logger LOG = LoggerFactory.getLogger(Bridge.class);

    private final Settings<EventsConfig> settings = new Settings<>(
            EventsConfig.class, EventsConfig.PID, Map.of("toHub", Bridge::checkToHub, "fromHub", Bridge::checkFromHub));
    private final Hubs hubs;
    private final EventAdmin eventAdmin;
    private final BundleContext context;
    private final LongAdder lost = new LongAdder();

    /** What has to be undone, last first. */
    private final Deque<Runnable> opened = new ArrayDeque<>();

    private volatile List<String> problems = List.of();

    @Activate
    public Bridge(
            @Reference Hubs hubs,
            @Reference EventAdmin eventAdmin,
            BundleContext context,
            Map<String, Object> properties) {
        this.hubs = hubs;
        this.eventAdmin = eventAdmin;
        this.context = context;
        configure(properties);
    }

    private static void checkToHub(String pattern) {
        if (!Events.patternOf(pattern).levels().stream().allMatch(level -> level.matches("[\\w-]+|[+#]"))) {
            throw ErrorCode.CONFIGURATION.because(
                    "No event can match %s. An event's topic has only letters, digits, _ and - between its slashes."
                            .formatted(Printable.quote(pattern)));
        }
    }

    private static void checkFromHub(String pattern) {
        if (pattern.startsWith("$") || Events.patternOf(pattern).text().contains("*")) {
            throw ErrorCode.CONFIGURATION.because(
                    "%s cannot be bridged. A pattern starts with no $, and has * only as its last level; + stands for any one level."
                            .formatted(Printable.quote(pattern)));
        }
    }

    @Modified
    public synchronized void configure(Map<String, Object> properties) {
        EventsConfig config = settings.apply(properties);
        close();
        problems = List.of();
        List<TopicPattern> toHub =
                Stream.of(config.toHub()).map(Events::patternOf).toList();
        List<String> fromHub = Stream.of(config.fromHub())
                .map(text -> Events.patternOf(text).text())
                .toList();
        if (toHub.isEmpty() && fromHub.isEmpty()) {
            return;
        }
        try {
            Hub hub = hubs.connect("event-admin", Message.EMPTY);
            opened.push(hub::close);
            if (!toHub.isEmpty()) {
                openOutlet(hub, toHub, config.bufferBytes());
            }
            if (!fromHub.isEmpty()) {
                hub.subscribe(fromHub, new Inlet(), SubscribeOption.NO_ECHO);
            }
        } catch (WaypostException e) {
            problems = List.of("The bridge to Event Admin is not whole. " + e.getMessage());
            LOG.error("{}", problems.getFirst());
        }
    }

    private void openOutlet(Hub hub, List<TopicPattern> patterns, int bufferBytes) {
        Outlet outlet = new Outlet(hub, patterns, bufferBytes, lost);
        opened.push(outlet::close);
        hub.observe(new Observer() {
            @Override
            public void sendFailed(WaypostException cause) {
                outlet.lose(cause);
            }
        });
        String[] topics =
                patterns.stream().flatMap(Events::topicsFor).distinct().toArray(String[]::new);
        opened.push(
                context.registerService(
                        EventHandler.class,
                        outlet,
                        FrameworkUtil.asDictionary(Map.of(EventConstants.EVENT_TOPIC, topics)))::unregister);
    }

    /** It waits for the handlers, so that slow ones slow the publisher and fill no queue. */
    private final class Inlet implements Listener {

        @Override
        public void onDelivery(Delivery delivery) {
            eventAdmin.sendEvent(Events.toEvent(delivery));
        }

        @Override
        public void onGap(Gap gap) {
            lost.add(gap.missed().orElse(0));
            LOG.warn("Event Admin has missed messages. {}", gap.reason());
        }
    }

    @Deactivate
    @Override
    public synchronized void close() {
        while (!opened.isEmpty()) {
            try {
                opened.pop().run();
            } catch (WaypostException e) {
                LOG.warn("The last events may not have reached the hub. {}", e.getMessage());
            }
        }
    }

    @Override
    public String part() {
        return "events";
    }

    @Override
    public Map<String, Long> dropped() {
        return Map.of("event_admin", lost.sum());
    }

    @Override
    public List<String> problems() {
        return Stream.concat(settings.problems().stream(), problems.stream()).toList();
    }
}
