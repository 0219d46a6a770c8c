/** Threads and timers that both ends use. */
@NullMarked
package io.waypost.time;

import org.jspecify.annotations.NullMarked;
