package io.waypost.itests;

import io.waypost.store.Changes;
import io.waypost.store.Store;
import io.waypost.store.StoreFailure;
import java.util.Optional;

/** The real store, with a step before each synced write that may wait or fail. */
record WatchedStore(Store real, Runnable beforeSync) implements Store {

    @Override
    public void write(Changes changes) {
        if (changes.isSynced()) {
            beforeSync.run();
        }
        real.write(changes);
    }

    @Override
    public byte[] get(byte[] key) {
        return real.get(key);
    }

    @Override
    public void scan(byte[] from, byte[] to, Visitor visitor) {
        real.scan(from, to, visitor);
    }

    @Override
    public Optional<String> shortage(long bytes) {
        return real.shortage(bytes);
    }

    @Override
    public StoreFailure damaged(String finding) {
        return real.damaged(finding);
    }
}
