/** How a bundle lets clients of another protocol in, by translating to and from the hub's own frames. */
@NullMarked
package io.waypost.dispatcher.gateway;

import org.jspecify.annotations.NullMarked;
