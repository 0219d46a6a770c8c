/** Runs worker processes for clients, from the operator's profiles. */
@NullMarked
package io.waypost.stage.internal;

import org.jspecify.annotations.NullMarked;
