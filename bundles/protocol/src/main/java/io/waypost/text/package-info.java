/** Text as it comes from users and goes to logs and terminals. */
@NullMarked
package io.waypost.text;

import org.jspecify.annotations.NullMarked;
