package io.waypost.dispatcher.config;

import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The services of one type, in OSGi's order: the highest ranking first, and among equals the oldest. Any thread may call it. */
public final class Ranked<T> {

    /** A service, and what its properties say of it. */
    public record Entry<T>(T service, int ranking, long id, long bundleId) {}

    private volatile List<Entry<T>> entries = List.of();

    /** Adds a service, or takes its changed properties. */
    public synchronized void put(T service, Map<String, ?> properties) {
        Entry<T> entry = new Entry<>(
                service,
                properties.get("service.ranking") instanceof Integer ranking ? ranking : 0,
                properties.get("service.id") instanceof Long id ? id : 0,
                properties.get("service.bundleid") instanceof Long id ? id : -1);
        entries = Stream.concat(others(service), Stream.of(entry))
                .sorted(Comparator.<Entry<T>>comparingInt(Entry::ranking)
                        .reversed()
                        .thenComparingLong(Entry::id))
                .toList();
    }

    public synchronized void remove(T service) {
        entries = others(service).toList();
    }

    @SuppressWarnings("ReferenceEquality") // Two services may be equal, as records are.
    private Stream<Entry<T>> others(T service) {
        return entries.stream().filter(entry -> entry.service != service);
    }

    public List<Entry<T>> entries() {
        return entries;
    }

    public List<T> services() {
        return entries.stream().map(Entry::service).toList();
    }
}
