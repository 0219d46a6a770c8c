/** The client's machinery: links, queues and reconnection. */
@NullMarked
package io.waypost.client.internal;

import org.jspecify.annotations.NullMarked;
