package io.waypost.dispatcher.internal.extension;

import io.waypost.dispatcher.ActionHandler;
import io.waypost.dispatcher.config.Ranked;
import io.waypost.topic.TopicName;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Who provides which action, in the order in which they are asked. Any thread may call it. */
public final class Actions {

    private static final Logger LOG = LoggerFactory.getLogger(Actions.class);

    /** One handler's place in line for one action. */
    public record Provider(String action, ActionHandler handler, int ranking, long bundleId) {}

    private final Ranked<ActionHandler> handlers = new Ranked<>();
    private final IdentityHashMap<ActionHandler, Set<String>> offers = new IdentityHashMap<>();
    private volatile List<Provider> providers = List.of();

    /** Adds a handler, or takes its changed service properties. */
    public void put(ActionHandler handler, Map<String, ?> properties) {
        Set<String> offered;
        try {
            offered = Set.copyOf(handler.actions());
            offered.forEach(TopicName::encode);
        } catch (RuntimeException e) {
            LOG.error(
                    "The action handler {} names no usable actions.",
                    handler.getClass().getName(),
                    e);
            return;
        }
        synchronized (this) {
            offers.put(handler, offered);
            handlers.put(handler, properties);
            index();
        }
    }

    /** Adds one of the dispatcher's own, which come after every service. */
    public void putLast(ActionHandler handler) {
        put(handler, Map.of("service.ranking", Integer.MIN_VALUE, "service.id", Long.MAX_VALUE));
    }

    public synchronized void remove(ActionHandler handler) {
        offers.remove(handler);
        handlers.remove(handler);
        index();
    }

    private void index() {
        providers = handlers.entries().stream()
                .flatMap(entry -> offers.getOrDefault(entry.service(), Set.of()).stream()
                        .map(action -> new Provider(action, entry.service(), entry.ranking(), entry.bundleId())))
                .sorted(Comparator.comparing(Provider::action))
                .toList();
    }

    List<Provider> providers() {
        return providers;
    }

    /** A group of attributes for each provider. The dispatcher's own have no ranking or bundle. */
    public List<Map<String, Object>> describe() {
        List<Map<String, Object>> rows = new ArrayList<>();
        Map<String, Integer> places = new HashMap<>();
        for (Provider provider : providers) {
            Map<String, Object> row = new HashMap<>();
            row.put("action", provider.action);
            row.put("order", places.merge(provider.action, 1, Integer::sum));
            if (provider.ranking == Integer.MIN_VALUE && provider.bundleId < 0) {
                row.put("provider", "dispatcher");
            } else {
                row.put("provider", provider.handler.getClass().getName());
                row.put("ranking", provider.ranking);
                row.put("bundle", provider.bundleId);
            }
            rows.add(row);
        }
        return rows;
    }
}
