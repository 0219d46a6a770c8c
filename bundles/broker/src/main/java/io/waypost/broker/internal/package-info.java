/** The subscription index, and the handlers of publish, subscribe and unsubscribe. */
@NullMarked
package io.waypost.broker.internal;

import org.jspecify.annotations.NullMarked;
