/** The bridge between OSGi Event Admin and the hub. */
@NullMarked
package io.waypost.events.internal;

import org.jspecify.annotations.NullMarked;
