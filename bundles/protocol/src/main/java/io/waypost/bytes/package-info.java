/** The primitive values of the wire format, read in place and written without garbage. */
@NullMarked
package io.waypost.bytes;

import org.jspecify.annotations.NullMarked;
