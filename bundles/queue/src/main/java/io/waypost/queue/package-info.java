/** What programs outside the hub may do to its queues. Clients use them through the {@code Hub}. */
@NullMarked
package io.waypost.queue;

import org.jspecify.annotations.NullMarked;
