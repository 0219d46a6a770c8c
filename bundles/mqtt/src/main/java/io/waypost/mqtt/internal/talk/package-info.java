/** One MQTT connection. All but {@link io.waypost.mqtt.internal.talk.Wire} run under that connection's lock. */
@NullMarked
package io.waypost.mqtt.internal.talk;

import org.jspecify.annotations.NullMarked;
