/** Carries packets over links, and streams from hub to hub. It has no threads and no sockets, and counts time in ticks. */
@NullMarked
package io.waypost.overlay.internal.mesh;

import org.jspecify.annotations.NullMarked;
