/** Frames and the handshake, as docs/protocol.md specifies them. */
@NullMarked
package io.waypost.wire;

import org.jspecify.annotations.NullMarked;
