/** A checked load, which the bench verb puts on a hub and the benchmarks put on its peers too. */
@NullMarked
package io.waypost.cli.internal.load;

import org.jspecify.annotations.NullMarked;
