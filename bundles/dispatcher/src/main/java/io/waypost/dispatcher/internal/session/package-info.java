/** A connection's life: greeting, session, requests and end. */
@NullMarked
package io.waypost.dispatcher.internal.session;

import org.jspecify.annotations.NullMarked;
