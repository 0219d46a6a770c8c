package io.waypost.store;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Changes to a {@link Store}, in order. The arrays must stay as they are. For one thread at a time. */
public final class Changes {

    /** What a store does with each. */
    public interface Target<E extends Exception> {

        void put(byte[] key, byte[] value) throws E;

        void delete(byte[] key) throws E;

        void deleteRange(byte[] from, byte[] to) throws E;
    }

    @SuppressWarnings("ArrayRecordComponent") // Changes are never compared.
    private record Change(byte[] key, byte @Nullable [] value, byte @Nullable [] rangeEnd) {}

    private final List<Change> changes = new ArrayList<>();
    private long addedBytes;
    private long freedBytes;
    private boolean synced;

    public void put(byte[] key, byte[] value) {
        changes.add(new Change(key, value, null));
        addedBytes += key.length + value.length;
    }

    public void delete(byte[] key) {
        changes.add(new Change(key, null, null));
    }

    /** Each of these slows reading for a while, so a few keys are better deleted one by one. */
    public void deleteRange(byte[] from, byte[] to) {
        changes.add(new Change(from, null, to));
    }

    /** Says about how much the deletions free, by which the store knows when to give space back. */
    public void frees(long bytes) {
        freedBytes += bytes;
    }

    /** Has the write return only once it is on the disk itself. */
    public void sync() {
        synced = true;
    }

    public boolean isEmpty() {
        return changes.isEmpty();
    }

    public boolean isSynced() {
        return synced;
    }

    public long addedBytes() {
        return addedBytes;
    }

    public long freedBytes() {
        return freedBytes;
    }

    public <E extends Exception> void applyTo(Target<E> target) throws E {
        for (Change change : changes) {
            if (change.value != null) {
                target.put(change.key, change.value);
            } else if (change.rangeEnd != null) {
                target.deleteRange(change.key, change.rangeEnd);
            } else {
                target.delete(change.key);
            }
        }
    }
}
