/** The transport over Apache MINA. */
@NullMarked
package io.waypost.mina;

import org.jspecify.annotations.NullMarked;
