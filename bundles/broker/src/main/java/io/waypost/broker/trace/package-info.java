/** What would become of a publication, for the parts of the hub that have a say in it. */
@NullMarked
package io.waypost.broker.trace;

import org.jspecify.annotations.NullMarked;
