/** The verbs that {@code bin/waypost} and the Karaf shell share, and what they need of either. */
@NullMarked
package io.waypost.cli;

import org.jspecify.annotations.NullMarked;
