/** How clients appear to each other. */
@NullMarked
package io.waypost.peer;

import org.jspecify.annotations.NullMarked;
