package io.waypost.stage.internal;

import io.waypost.ErrorCode;
import io.waypost.dispatcher.ActionCall;
import io.waypost.dispatcher.ActionHandler;
import io.waypost.dispatcher.Session;
import io.waypost.dispatcher.SessionListener;
import io.waypost.dispatcher.Sessions;
import io.waypost.dispatcher.StatusSource;
import io.waypost.dispatcher.access.Principal;
import io.waypost.message.Message;
import io.waypost.time.Ticker;
import io.waypost.wire.Installation;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import org.osgi.framework.BundleContext;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.ConfigurationPolicy;
import org.osgi.service.component.annotations.Deactivate;
import org.osgi.service.component.annotations.Modified;
import org.osgi.service.component.annotations.Reference;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Plugs the {@link Crew} into the hub, by the services that any other bundle would use. One lock guards all of it. */
@Component(
        configurationPid = Profiles.PID,
        configurationPolicy = ConfigurationPolicy.REQUIRE,
        immediate = true,
        service = {ActionHandler.class, SessionListener.class, StatusSource.class},
        property = "service.ranking:Integer=" + ActionHandler.BUILT_IN_RANKING)
public final class StageManager implements ActionHandler, SessionListener, StatusSource, AutoCloseable {

    private static final Logger LOG = LoggerFactory.getLogger(StageManager.class);

    /** While there is output it is read this often, so that a full pipe holds no worker up for a whole tick. */
    private static final Duration BUSY_PAUSE = Duration.ofMillis(2);

    private final Ticker ticker = new Ticker("stage", failure -> LOG.error("A timer failed.", failure));
    private final Profiles profiles = new Profiles();
    private final Crew crew;
    private boolean closed;

    @Activate
    public StageManager(@Reference Sessions sessions, BundleContext context, Map<String, Object> properties) {
        this(
                sessions,
                new Installation(Path.of(context.getProperty("karaf.etc"))),
                Path.of(context.getProperty("karaf.base")),
                properties);
    }

    public StageManager(Sessions sessions, Installation installation, Path base, Map<String, Object> properties) {
        crew = new Crew(profiles, new Launcher(sessions, installation, base));
        profiles.apply(properties);
        ticker.every(Ticker.TICK, this::poll);

        ticker.after(Ticker.TICK, this::readOutput);
    }

    @Modified
    public synchronized void configure(Map<String, Object> properties) {
        profiles.apply(properties);
    }

    private synchronized boolean poll() {
        crew.poll();
        return crew.liveCount() > 0;
    }

    private synchronized void readOutput() {
        ticker.after(crew.readOutput() ? BUSY_PAUSE : Ticker.TICK, this::readOutput);
    }

    @Override
    public Set<String> actions() {
        return Set.of("stage-start", "stage-scale", "stage-stop", "stage-list", "stage-output");
    }

    @Override
    public synchronized CompletableFuture<Message> handle(ActionCall call) {
        if (closed) {
            throw ErrorCode.UNAVAILABLE.because("The stage manager is stopping.");
        }
        Message request = call.request();
        return switch (call.action()) {
            case "stage-start" ->
                crew.start(call, request.string("profile"), request.has("count") ? number(request, "count", 1) : 1);
            case "stage-scale" -> crew.scale(call, request.string("profile"), number(request, "count", 0));
            case "stage-stop" -> crew.stop(call, request.string(request.has("worker") ? "worker" : "profile"));
            case "stage-output" ->
                crew.output(
                        call,
                        request.string("worker"),
                        request.has("after") ? number(request, "after", 0) : 0,
                        request.has("wait") && request.bool("wait"));
            default -> CompletableFuture.completedFuture(crew.list());
        };
    }

    private static long number(Message request, String attribute, int least) {
        if (request.integer(attribute) < least) {
            throw ErrorCode.INVALID.because("The %s must be at least %d.".formatted(attribute, least));
        }
        return request.integer(attribute);
    }

    @Override
    public void opened(Session session) {
        if (session.principal().kind() == Principal.Kind.ISSUED) {
            synchronized (this) {
                crew.opened(session);
            }
        }
    }

    @Override
    public String part() {
        return "stage-manager";
    }

    @Override
    public synchronized Map<String, Object> figures() {
        return Map.of("workers", crew.liveCount());
    }

    @Override
    public synchronized List<String> problems() {
        return profiles.problems();
    }

    /** Returns once every worker's process has ended. */
    @Deactivate
    @Override
    public void close() {
        long deadline;
        synchronized (this) {
            closed = true;
            // Well past the moment at which polling kills those that have not ended.
            Duration patience = crew.stopAll().plusSeconds(10);
            deadline = System.nanoTime() + patience.toNanos();
        }
        while (poll() && System.nanoTime() - deadline < 0) {
            LockSupport.parkNanos(Duration.ofMillis(10).toNanos());
        }
        ticker.close();
    }
}
