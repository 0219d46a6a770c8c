/** What both ends of a queue share: its name, its settings, and the entries that it holds. */
@NullMarked
package io.waypost.queued;

import org.jspecify.annotations.NullMarked;
