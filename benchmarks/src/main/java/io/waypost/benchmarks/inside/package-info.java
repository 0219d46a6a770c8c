/** What is measured inside the hub's container. */
@NullMarked
package io.waypost.benchmarks.inside;

import org.jspecify.annotations.NullMarked;
