/** Real processes for tests and benchmarks. */
@NullMarked
package io.waypost.harness;

import org.jspecify.annotations.NullMarked;
