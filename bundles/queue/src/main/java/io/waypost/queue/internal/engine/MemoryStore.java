package io.waypost.queue.internal.engine;

import io.waypost.store.Changes;
import io.waypost.store.Store;
import io.waypost.store.StoreFailure;
import java.util.Arrays;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** Where the queues that are in memory keep what others keep on disk, within a budget. */
final class MemoryStore implements Store, Changes.Target<RuntimeException> {

    private static final int KEY_OVERHEAD = 80;

    private final NavigableMap<byte[], byte[]> values = new TreeMap<>(Arrays::compareUnsigned);
    private final LongSupplier budget;
    private long bytes;

    MemoryStore(LongSupplier budget) {
        this.budget = budget;
    }

    @Override
    public byte @Nullable [] get(byte[] key) {
        return values.get(key);
    }

    @Override
    public void scan(byte[] from, byte[] to, Visitor visitor) {
        for (Map.Entry<byte[], byte[]> each : values.subMap(from, to).entrySet()) {
            if (!visitor.visit(each.getKey(), each::getValue)) {
                return;
            }
        }
    }

    @Override
    public void write(Changes changes) {
        changes.applyTo(this);
    }

    @Override
    public void put(byte[] key, byte[] value) {
        bytes += weight(key, value) - weight(key, values.put(key, value));
    }

    @Override
    public void delete(byte[] key) {
        bytes -= weight(key, values.remove(key));
    }

    @Override
    public void deleteRange(byte[] from, byte[] to) {
        SortedMap<byte[], byte[]> range = values.subMap(from, to);
        range.forEach((key, value) -> bytes -= weight(key, value));
        range.clear();
    }

    private static long weight(byte[] key, byte @Nullable [] value) {
        return value == null ? 0 : KEY_OVERHEAD + key.length + value.length;
    }

    @Override
    public Optional<String> shortage(long more) {
        return bytes + more <= budget.getAsLong()
                ? Optional.empty()
                : Optional.of("The queues in memory may together take %d bytes (inMemoryBudgetBytes)."
                        .formatted(budget.getAsLong()));
    }

    @Override
    public StoreFailure damaged(String finding) {
        return new StoreFailure("A queue in memory is damaged: %s.".formatted(finding));
    }
}
