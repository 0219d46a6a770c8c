/** What the hub and the client need of whatever carries their bytes. */
@NullMarked
package io.waypost.transport;

import org.jspecify.annotations.NullMarked;
