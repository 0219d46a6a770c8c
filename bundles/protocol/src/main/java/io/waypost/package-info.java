/** How Waypost reports a failure, at either end of a connection. */
@NullMarked
package io.waypost;

import org.jspecify.annotations.NullMarked;
