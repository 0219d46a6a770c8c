/** What is routed where: least-cost routes, and the summary of what a hub wants. It has no threads and no sockets. */
@NullMarked
package io.waypost.overlay.internal.routing;

import org.jspecify.annotations.NullMarked;
