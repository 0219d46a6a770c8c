/** Restores and salvages a hub's files while it is not running. */
@NullMarked
package io.waypost.offline;

import org.jspecify.annotations.NullMarked;
