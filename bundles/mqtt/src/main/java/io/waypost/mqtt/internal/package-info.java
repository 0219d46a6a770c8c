/** The MQTT gateway's component and settings. */
@NullMarked
package io.waypost.mqtt.internal;

import org.jspecify.annotations.NullMarked;
