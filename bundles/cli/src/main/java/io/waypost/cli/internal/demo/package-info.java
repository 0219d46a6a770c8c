/** A small plant to look at. */
@NullMarked
package io.waypost.cli.internal.demo;

import org.jspecify.annotations.NullMarked;
