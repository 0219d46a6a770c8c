/** The hub's disk, as ordered keys and atomic batches. */
@NullMarked
package io.waypost.store;

import org.jspecify.annotations.NullMarked;
