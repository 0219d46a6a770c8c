package io.waypost.dispatcher;

import java.nio.file.Path;
import org.osgi.annotation.versioning.ProviderType;

/** Copies the hub's store while it is in use, for a backup. Any thread but an I/O thread may call it. */
@ProviderType
public interface Snapshots {

    /** A store as it was at one moment. Closing it deletes it. */
    interface Snapshot extends AutoCloseable {

        Path folder();

        @Override
        void close();
    }

    /** It shares its files with the store, so it takes next to no time or room. */
    Snapshot take();
}
