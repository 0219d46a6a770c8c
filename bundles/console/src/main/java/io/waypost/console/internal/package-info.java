/** The hub over HTTP. */
@NullMarked
package io.waypost.console.internal;

import org.jspecify.annotations.NullMarked;
