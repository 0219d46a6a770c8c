/** What other bundles can ask of the topic broker, and the hooks that they can register with it. */
@NullMarked
package io.waypost.broker;

import org.jspecify.annotations.NullMarked;
