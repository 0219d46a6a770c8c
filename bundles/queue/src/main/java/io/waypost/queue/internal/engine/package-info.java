/** The queues themselves. One thread changes them, a round at a time, and each round is one write to the store. Unless a class says otherwise, it is for that thread. */
@NullMarked
package io.waypost.queue.internal.engine;

import org.jspecify.annotations.NullMarked;
