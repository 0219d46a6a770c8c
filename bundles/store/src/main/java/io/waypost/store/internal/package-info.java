/** The store on RocksDB, and the guards that RocksDB lacks. */
@NullMarked
package io.waypost.store.internal;

import org.jspecify.annotations.NullMarked;
