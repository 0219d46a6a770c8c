/** Managing the hub's users, roles and rules. */
@NullMarked
package io.waypost.auth;

import org.jspecify.annotations.NullMarked;
