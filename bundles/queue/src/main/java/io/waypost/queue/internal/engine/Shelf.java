package io.waypost.queue.internal.engine;

import io.waypost.ErrorCode;
import io.waypost.store.Changes;
import io.waypost.store.Store;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.BiConsumer;

/** A store, and the changes to it that the round under way has made. Reading does not see those. */
final class Shelf {

    private static final int FEW_KEYS = 64;

    final Store store;
    Changes changes = new Changes();

    /** The bytes of the messages that this round has accepted. */
    private long accepted;

    Shelf(Store store) {
        this.store = store;
    }

    /** Fails unless there is room for so many more bytes. */
    void checkRoom(long bytes) {
        Optional<String> shortage = store.shortage(accepted + bytes);
        if (shortage.isPresent()) {
            throw ErrorCode.FULL.because(shortage.get());
        }
    }

    void accept(long bytes) {
        accepted += bytes;
        changes.sync();
    }

    void forEach(byte[] prefix, BiConsumer<byte[], byte[]> action) {
        store.scan(prefix, Keys.after(prefix), (key, value) -> {
            action.accept(key, value.get());
            return true;
        });
    }

    boolean hasAny(byte[] prefix) {
        return !keysOf(prefix, 1).isEmpty();
    }

    private List<byte[]> keysOf(byte[] prefix, int most) {
        List<byte[]> keys = new ArrayList<>();
        store.scan(prefix, Keys.after(prefix), (key, value) -> keys.add(key) && keys.size() < most);
        return keys;
    }

    /** Deletes the keys that start so, of which this round must have written none. */
    void clear(byte[] prefix) {
        List<byte[]> keys = keysOf(prefix, FEW_KEYS);
        if (keys.size() < FEW_KEYS) {
            keys.forEach(changes::delete);
        } else {
            changes.deleteRange(prefix, Keys.after(prefix));
        }
    }

    void commit() {
        if (!changes.isEmpty()) {
            store.write(changes);
        }
        changes = new Changes();
        accepted = 0;
    }
}
