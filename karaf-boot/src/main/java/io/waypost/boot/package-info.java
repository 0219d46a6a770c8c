/** What the distribution adds to Karaf's own class path, in {@code lib/boot}. */
@NullMarked
package io.waypost.boot;

import org.jspecify.annotations.NullMarked;
