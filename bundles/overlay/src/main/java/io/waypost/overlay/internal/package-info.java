/** The overlay as a part of the hub: its settings, the links that it dials, and its actions. */
@NullMarked
package io.waypost.overlay.internal;

import org.jspecify.annotations.NullMarked;
