/** The filter engine: its component, compiled filters and sequences. */
@NullMarked
package io.waypost.siena.internal;

import org.jspecify.annotations.NullMarked;
