/** Outboxes, credit and the memory budget: how a slow receiver slows its senders, and when it is shed. */
@NullMarked
package io.waypost.dispatcher.internal.flow;

import org.jspecify.annotations.NullMarked;
