package io.waypost.multicast.internal;

import io.waypost.ErrorCode;
import io.waypost.WaypostException;
import io.waypost.dispatcher.ActionCall;
import io.waypost.dispatcher.ActionHandler;
import io.waypost.dispatcher.HubStatus;
import io.waypost.dispatcher.StatusSource;
import io.waypost.dispatcher.config.Settings;
import io.waypost.hello.Announcement;
import io.waypost.hello.HelloGroup;
import io.waypost.hello.HelloSocket;
import io.waypost.message.Message;
import io.waypost.time.Ticker;
import io.waypost.transport.Address;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.ConfigurationPolicy;
import org.osgi.service.component.annotations.Deactivate;
import org.osgi.service.component.annotations.Modified;
import org.osgi.service.component.annotations.Reference;
import org.osgi.service.metatype.annotations.Designate;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Announces the hub at the start, when its name or listeners change, at the set rate, and when asked. */
@Component(
        configurationPid = HelloConfig.PID,
        configurationPolicy = ConfigurationPolicy.REQUIRE,
        immediate = true,
        service = {StatusSource.class, ActionHandler.class},
        property = "service.ranking:Integer=" + ActionHandler.BUILT_IN_RANKING)
@Designate(ocd = HelloConfig.class)
public final class Announcer implements StatusSource, ActionHandler, AutoCloseable {

    private static final Logger LOG = LoggerFactory.getLogger(Announcer.class);

    private final Settings<HelloConfig> settings =
            new Settings<>(HelloConfig.class, HelloConfig.PID, Map.of("group", HelloGroup::parse));
    private final Ticker ticker = new Ticker("announcer", failure -> LOG.error("A timer failed.", failure));
    private final HubStatus hub;

    /** However many probes come, they get one announcement a tick. */
    private final AtomicBoolean asked = new AtomicBoolean();

    private volatile List<String> problems = List.of();
    private @Nullable HelloGroup group;
    private @Nullable HelloSocket socket;
    private @Nullable Announcement last;
    private int intervalTicks;
    private int ticks;

    @Activate
    public Announcer(@Reference HubStatus hub, Map<String, Object> properties) {
        this.hub = hub;
        configure(properties);
        ticker.every(Ticker.TICK, this::tick);
    }

    @Modified
    public synchronized void configure(Map<String, Object> properties) {
        HelloConfig config = settings.apply(properties);
        leaveGroup();
        group = config.port() == 0
                ? null
                : new HelloGroup(config.group(), config.port(), config.networkInterface(), config.ttl());
        intervalTicks = config.intervalSeconds() * Ticker.TICKS_A_SECOND;
        problems = List.of();
        announce(true);
    }

    private synchronized void tick() {
        ticks++;
        boolean due = asked.getAndSet(false) || (intervalTicks > 0 && ticks % intervalTicks == 0);
        if (due || ticks % Ticker.TICKS_A_SECOND == 0) {
            announce(due);
        }
    }

    /** A group that cannot be used is reported, and tried again each second. */
    private void announce(boolean evenIfUnchanged) {
        if (group == null) {
            return;
        }
        try {
            if (socket == null) {
                socket = HelloSocket.open(group, others -> {}, () -> asked.set(true));
            }
            Announcement current = describe(hub.identity());
            if (evenIfUnchanged || !current.equals(last)) {
                socket.announce(current);
                last = current;
            }
            problems = List.of();
        } catch (WaypostException e) {
            List<String> found = List.of("The hub is not being announced. " + e.getMessage());
            if (!found.equals(problems)) {
                LOG.error(found.getFirst());
            }
            problems = found;
            leaveGroup();
        }
    }

    private static Announcement describe(Message identity) {
        String advertised = identity.string("advertisedHost");
        List<Address> listeners = identity.list("listeners", String.class).stream()
                .map(Address::parse)
                .map(address -> advertised.isEmpty() || !address.host().matches("[0.:]+")
                        ? address
                        : new Address(address.type(), advertised, address.port()))
                .toList();
        return new Announcement(identity.string("name"), identity.string("version"), listeners);
    }

    private void leaveGroup() {
        if (socket != null) {
            socket.close();
            socket = null;
            last = null;
        }
    }

    @Override
    public Set<String> actions() {
        return Set.of("hello");
    }

    @Override
    public synchronized CompletableFuture<Message> handle(ActionCall call) {
        announce(true);
        if (last == null) {
            throw ErrorCode.CONFIGURATION.because(
                    group == null
                            ? "Announcements are off: port is 0 in etc/io.waypost.hello.cfg."
                            : problems.getFirst());
        }
        return CompletableFuture.completedFuture(last.toMessage());
    }

    @Override
    public String part() {
        return "hello";
    }

    @Override
    public Map<String, Object> figures() {
        return Map.of("settings", settings.describe());
    }

    @Override
    public List<String> problems() {
        return Stream.concat(settings.problems().stream(), problems.stream()).toList();
    }

    @Deactivate
    @Override
    public void close() {
        ticker.close();
        synchronized (this) {
            group = null;
            leaveGroup();
        }
    }
}
