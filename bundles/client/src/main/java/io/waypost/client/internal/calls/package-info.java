/** Method calls as messages. The hub knows nothing of them. */
@NullMarked
package io.waypost.client.internal.calls;

import org.jspecify.annotations.NullMarked;
