/** Who a client is and what it may do. The dispatcher asks; the auth bundle answers. */
@NullMarked
package io.waypost.dispatcher.access;

import org.jspecify.annotations.NullMarked;
