/** Joins the queues to the hub: frames, actions, bindings and permissions. */
@NullMarked
package io.waypost.queue.internal;

import org.jspecify.annotations.NullMarked;
