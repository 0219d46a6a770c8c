package io.waypost.store;

import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.osgi.annotation.versioning.ProviderType;

/**
 * Keys in unsigned order, each with a value. The first byte of a key says whose it is: {@code Q} for the queues, {@code R} for
 * retained messages and {@code M} for MQTT. Any thread
 * but an I/O thread may call it, and a call that reads or writes fails with a {@link StoreFailure} while the disk does.
 */
@ProviderType
public interface Store {

    /** Is shown keys in order. */
    interface Visitor {

        /** Returns whether to go on. The value can be had only during the call. */
        boolean visit(byte[] key, Supplier<byte[]> value);
    }

    byte @Nullable [] get(byte[] key);

    /** Shows the keys from {@code from} up to but not including {@code to}. */
    void scan(byte[] from, byte[] to, Visitor visitor);

    /**
     * Makes all the changes or none. They outlast the process at once, and a loss of power if they are
     * {@linkplain Changes#sync synced}, or else within a second.
     */
    void write(Changes changes);

    /** Says why so many more bytes should be refused, if they should. There is always room left for deleting. */
    Optional<String> shortage(long bytes);

    /** Stops the store, because its owner has found that something is missing. Returns what to throw. */
    StoreFailure damaged(String finding);
}
