/** Where connections come from: ports, TLS and the container itself. */
@NullMarked
package io.waypost.dispatcher.internal.listen;

import org.jspecify.annotations.NullMarked;
