/** The one message type that every way of messaging carries. */
@NullMarked
package io.waypost.message;

import org.jspecify.annotations.NullMarked;
