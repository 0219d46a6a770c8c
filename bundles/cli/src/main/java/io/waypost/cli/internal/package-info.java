/** The verbs themselves, and the program that runs them outside Karaf. */
@NullMarked
package io.waypost.cli.internal;

import org.jspecify.annotations.NullMarked;
