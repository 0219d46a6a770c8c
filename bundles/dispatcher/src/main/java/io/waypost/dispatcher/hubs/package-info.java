/** Where the overlay plugs into the dispatcher: links to neighbours, and an envoy for each hub that can be reached. */
@NullMarked
package io.waypost.dispatcher.hubs;

import org.jspecify.annotations.NullMarked;
