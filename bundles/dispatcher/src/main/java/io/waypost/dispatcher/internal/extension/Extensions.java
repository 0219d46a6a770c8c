package io.waypost.dispatcher.internal.extension;

import io.waypost.ErrorCode;
import io.waypost.dispatcher.FrameHandler;
import io.waypost.dispatcher.access.LoginInterceptor;
import io.waypost.dispatcher.config.Ranked;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Executor;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The services that bundles have registered. Any thread may call it. */
public final class Extensions {

    public final Actions actions = new Actions();
    public final Ranked<LoginInterceptor> loginInterceptors = new Ranked<>();
    public final SessionEvents events;

    private final List<FrameHandler> frameHandlers = new ArrayList<>();
    private volatile List<String> required = List.of();

    @SuppressWarnings("VolatileArrayField") // An array never changes once it is published.
    private volatile @Nullable FrameHandler[] byType = new FrameHandler[256];

    public Extensions(Executor workers) {
        events = new SessionEvents(workers);
    }

    /** The latest for a type wins. */
    public synchronized void add(FrameHandler handler) {
        frameHandlers.add(handler);
        index();
    }

    public synchronized void remove(FrameHandler handler) {
        frameHandlers.remove(handler);
        index();
    }

    private void index() {
        @Nullable FrameHandler[] table = new FrameHandler[256];
        frameHandlers.forEach(handler -> handler.frameTypes().forEach(type -> table[type] = handler));
        byType = table;
    }

    public @Nullable FrameHandler frameHandler(int type) {
        return byType[type];
    }

    /** Names the classes without which no login or action may pass. */
    public void require(List<String> classNames) {
        required = classNames;
    }

    /** The interceptors and handlers at one moment, so that none can go between the check and the call. */
    public record Lineup(List<LoginInterceptor> interceptors, List<Actions.Provider> providers) {}

    /** Fails while a required extension is away. */
    public Lineup lineup() {
        Lineup lineup = new Lineup(loginInterceptors.services(), actions.providers());
        List<String> missing = problems(lineup);
        if (!missing.isEmpty()) {
            throw ErrorCode.UNAVAILABLE.because(missing.getFirst());
        }
        return lineup;
    }

    public List<String> problems() {
        return Stream.of(problems(new Lineup(loginInterceptors.services(), actions.providers())), events.problems())
                .flatMap(List::stream)
                .toList();
    }

    private List<String> problems(Lineup lineup) {
        return required.stream()
                .filter(name -> Stream.concat(
                                lineup.interceptors.stream(),
                                lineup.providers.stream().map(Actions.Provider::handler))
                        .noneMatch(service -> service.getClass().getName().equals(name)))
                .map("The required extension %s is not running, so no login or action is let through."::formatted)
                .toList();
    }
}
