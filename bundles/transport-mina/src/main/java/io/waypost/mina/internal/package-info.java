/** MINA accepts, dials and selects; reading, writing and TLS go through buffers that are reused. */
@NullMarked
package io.waypost.mina.internal;

import org.jspecify.annotations.NullMarked;
