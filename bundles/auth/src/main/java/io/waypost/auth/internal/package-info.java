/** The realm, the files behind it, and rules compiled for checking. */
@NullMarked
package io.waypost.auth.internal;

import org.jspecify.annotations.NullMarked;
