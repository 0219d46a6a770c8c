/** Settings and files that are applied while the hub runs, where a mistake leaves the last good value in force. */
@NullMarked
package io.waypost.dispatcher.config;

import org.jspecify.annotations.NullMarked;
