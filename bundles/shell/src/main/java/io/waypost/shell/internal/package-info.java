/** The {@code waypost:*} commands: the command line's verbs, and those that manage the hub from inside. */
@NullMarked
package io.waypost.shell.internal;

import org.jspecify.annotations.NullMarked;
