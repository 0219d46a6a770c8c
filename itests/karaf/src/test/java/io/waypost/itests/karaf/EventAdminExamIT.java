package io.waypost.itests.karaf;

import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertTrue;
import static org.ops4j.pax.exam.OptionUtils.combine;
import static org.ops4j.pax.exam.karaf.options.KarafDistributionOption.editConfigurationFilePut;

import io.waypost.client.Delivery;
import io.waypost.client.Hub;
import io.waypost.client.SubscribeOption;
import io.waypost.harness.Distribution;
import io.waypost.message.Message;
import java.util.List;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import javax.inject.Inject;
import org.junit.Test;
import org.junit.runner.RunWith;
import org.ops4j.pax.exam.Configuration;
import org.ops4j.pax.exam.Option;
import org.ops4j.pax.exam.junit.PaxExam;
import org.ops4j.pax.exam.spi.reactors.ExamReactorStrategy;
import org.ops4j.pax.exam.spi.reactors.PerClass;
import org.osgi.framework.BundleContext;
import org.osgi.framework.FrameworkUtil;
import org.osgi.service.event.Event;
import org.osgi.service.event.EventAdmin;
import org.osgi.service.event.EventConstants;
import org.osgi.service.event.EventHandler;

@RunWith(PaxExam.class)
@ExamReactorStrategy(PerClass.class)
public class EventAdminExamIT {

    private static final String SETTINGS = "etc/io.waypost.events.cfg";

    @Inject
    BundleContext context;

    @Inject
    EventAdmin eventAdmin;

    @Inject
    Hub hub;

    @Configuration
    public Option[] configuration() {
        return combine(
                Containers.options(Distribution.archive()),
                editConfigurationFilePut(SETTINGS, "toHub", "plant/*, doors/+/open"),
                editConfigurationFilePut(SETTINGS, "fromHub", "plant/#"));
    }

    @Test
    public void configuredTopicsCrossBothWaysWithNoEcho() throws Exception {
        BlockingQueue<Event> events = new LinkedBlockingQueue<>();
        BlockingQueue<Delivery> deliveries = new LinkedBlockingQueue<>();
        context.registerService(
                EventHandler.class,
                events::add,
                FrameworkUtil.asDictionary(Map.of(EventConstants.EVENT_TOPIC, "plant/*")));
        awaitBridge();
        hub.subscribe(List.of("plant/#", "doors/a/#"), deliveries::add, SubscribeOption.NO_ECHO);

        eventAdmin.sendEvent(new Event("doors/a/shut", Map.of()));
        eventAdmin.sendEvent(new Event(
                "plant/boiler",
                Map.of(
                        "celsius",
                        31.5f,
                        "zones",
                        new int[] {1, 2},
                        "unit",
                        TimeUnit.DAYS,
                        "context",
                        context,
                        "timestamp",
                        7L,
                        "waypost.body",
                        "hot")));

        Delivery published = deliveries.poll(60, TimeUnit.SECONDS);
        assertEquals(
                "plant/boiler hot",
                published.topic() + " " + published.message().text());
        assertEquals(
                Map.of("celsius", 31.5, "zones", List.of(1L, 2L), "unit", "DAYS", "timestamp", 7L),
                published.message().attributes());
        assertEquals("plant/boiler", events.remove().getTopic());

        hub.publish("plant/pump 1.a", Message.of("on", true));

        Event sent = events.poll(60, TimeUnit.SECONDS);
        assertEquals(
                List.of("plant/pump_1_a", "plant/pump 1.a", true),
                List.of(sent.getTopic(), sent.getProperty("waypost.topic"), sent.getProperty("on")));
        hub.publish("plant/last", Message.EMPTY);
        events.poll(60, TimeUnit.SECONDS);
        eventAdmin.sendEvent(new Event("doors/a/open", Map.of()));
        assertEquals("doors/a/open", deliveries.poll(60, TimeUnit.SECONDS).topic());
    }

    @Test
    public void eventsThatAFrozenSubscriberLeavesNoRoomForAreCountedAndTheBridgeGoesOn() throws Exception {
        CompletableFuture<Boolean> thawed = new CompletableFuture<>();
        AtomicLong arrived = new AtomicLong();
        awaitBridge();
        try (Hub reader = Clients.remote()) {
            reader.subscribe("doors/big/open", delivery -> {
                thawed.join();
                arrived.incrementAndGet();
            });
            Event large = new Event("doors/big/open", Map.of("waypost.body", new byte[1 << 20]));
            long sent = 0;
            try {
                for (; eventsLost() == 0; sent++) {
                    assertTrue("Nothing holds the events back.", sent < 1000);
                    eventAdmin.sendEvent(large);
                }
            } finally {
                thawed.complete(true);
            }

            long kept = sent - eventsLost();
            Clients.awaitThat("all that was not counted", () -> arrived.get() == kept);
            eventAdmin.sendEvent(large);
            Clients.awaitThat("the next event", () -> arrived.get() == kept + 1);
        }
    }

    private long eventsLost() {
        Message dropped = hub.action("status")
                .request(Message.EMPTY)
                .join()
                .group("losses")
                .group("dropped");
        return dropped.has("event_admin") ? dropped.integer("event_admin") : 0;
    }

    private void awaitBridge() {
        Clients.awaitThat(
                "the bridge",
                () -> hub.action("subscription-list")
                        .request(Message.EMPTY)
                        .join()
                        .toString()
                        .contains("plant/#"));
    }
}
