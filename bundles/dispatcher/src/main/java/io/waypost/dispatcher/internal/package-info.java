/** The dispatcher's wiring, settings and status. */
@NullMarked
package io.waypost.dispatcher.internal;

import org.jspecify.annotations.NullMarked;
