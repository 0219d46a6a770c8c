/** The Java API. A plain JVM starts at {@link io.waypost.client.Waypost}; a bundle refers to the {@link io.waypost.client.Hub} service. */
@NullMarked
package io.waypost.client;

import org.jspecify.annotations.NullMarked;
