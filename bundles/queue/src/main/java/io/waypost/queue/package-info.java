/** The queue provider that another bundle may offer, and the mending of a store. Clients use queues through the {@code Hub}. */
@NullMarked
package io.waypost.queue;

import org.jspecify.annotations.NullMarked;
