/** Announces the hub by multicast. */
@NullMarked
package io.waypost.multicast.internal;

import org.jspecify.annotations.NullMarked;
