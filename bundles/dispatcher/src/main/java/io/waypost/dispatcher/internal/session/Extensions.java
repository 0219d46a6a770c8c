package io.waypost.dispatcher.internal.session;

import io.waypost.dispatcher.ActionHandler;
import io.waypost.dispatcher.FrameHandler;
import io.waypost.dispatcher.SessionListener;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The handlers and listeners that bundles have registered. Any thread may call it; the latest for a name wins. */
public final class Extensions {

    private static final Logger LOG = LoggerFactory.getLogger(Extensions.class);

    private final List<FrameHandler> frameHandlers = new ArrayList<>();
    private final List<ActionHandler> actionHandlers = new CopyOnWriteArrayList<>();
    private final List<SessionListener> listeners = new CopyOnWriteArrayList<>();

    @SuppressWarnings("VolatileArrayField") // An array never changes once it is published.
    private volatile @Nullable FrameHandler[] byType = new FrameHandler[256];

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

    public void addAction(ActionHandler handler) {
        actionHandlers.add(0, handler);
    }

    public void removeAction(ActionHandler handler) {
        actionHandlers.remove(handler);
    }

    public void addListener(SessionListener listener) {
        listeners.add(listener);
    }

    public void removeListener(SessionListener listener) {
        listeners.remove(listener);
    }

    @Nullable
    FrameHandler frameHandler(int type) {
        return byType[type];
    }

    Optional<ActionHandler> actionHandler(String action) {
        return actionHandlers.stream()
                .filter(handler -> handler.action().equals(action))
                .findFirst();
    }

    void tell(Consumer<SessionListener> event) {
        for (SessionListener listener : listeners) {
            try {
                event.accept(listener);
            } catch (RuntimeException e) {
                LOG.error("The session listener {} failed.", listener.getClass().getName(), e);
            }
        }
    }
}
