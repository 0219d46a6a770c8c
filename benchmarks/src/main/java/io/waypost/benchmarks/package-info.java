/** Waypost and NATS under the same checked load, in turn. */
@NullMarked
package io.waypost.benchmarks;

import org.jspecify.annotations.NullMarked;
