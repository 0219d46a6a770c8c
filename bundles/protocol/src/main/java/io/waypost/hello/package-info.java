/** The datagrams by which hubs announce themselves. */
@NullMarked
package io.waypost.hello;

import org.jspecify.annotations.NullMarked;
