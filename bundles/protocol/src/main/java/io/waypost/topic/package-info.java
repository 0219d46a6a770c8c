/** Topic names and patterns, in MQTT's syntax, and the index that matches one against many of the other. */
@NullMarked
package io.waypost.topic;

import org.jspecify.annotations.NullMarked;
