/** The hub's account of itself, for clients, bundles and JMX. */
@NullMarked
package io.waypost.dispatcher.internal.status;

import org.jspecify.annotations.NullMarked;
