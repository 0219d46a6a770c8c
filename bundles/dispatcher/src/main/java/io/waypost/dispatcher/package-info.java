/** How a bundle plugs into the hub: it registers one of the handler or listener interfaces here as a service. */
@NullMarked
package io.waypost.dispatcher;

import org.jspecify.annotations.NullMarked;
