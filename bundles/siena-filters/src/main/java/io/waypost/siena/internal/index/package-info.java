/** Finds the filters that match a message at a cost that follows those it nearly matches. docs/architecture.md draws it. */
@NullMarked
package io.waypost.siena.internal.index;

import org.jspecify.annotations.NullMarked;
