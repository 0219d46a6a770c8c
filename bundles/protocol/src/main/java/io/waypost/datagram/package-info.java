/** The {@code udp} transport's layer, which both ends share: live messages in datagrams, in order with a stream beside them. */
@NullMarked
package io.waypost.datagram;

import org.jspecify.annotations.NullMarked;
