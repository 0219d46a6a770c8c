/** What bundles have plugged into the dispatcher, and how each kind is called. */
@NullMarked
package io.waypost.dispatcher.internal.extension;

import org.jspecify.annotations.NullMarked;
