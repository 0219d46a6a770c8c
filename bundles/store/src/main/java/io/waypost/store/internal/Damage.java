package io.waypost.store.internal;

import java.io.IOException;
import org.rocksdb.RocksDBException;
import org.rocksdb.Status;

/** A finding that data is missing or corrupt, after which the store must stay as it is. */
final class Damage extends IOException {

    private static final long serialVersionUID = 1L;

    Damage(String finding) {
        super(finding);
    }

    static boolean isShownBy(Exception failure) {
        return failure instanceof Damage
                || (failure instanceof RocksDBException rocks
                        && rocks.getStatus() != null
                        && (rocks.getStatus().getCode() == Status.Code.Corruption
                                || String.valueOf(rocks.getMessage()).contains("No such file")));
    }
}
