/** MQTT over WebSocket (RFC 6455), on the same ports as plain MQTT. */
@NullMarked
package io.waypost.mqtt.internal.web;

import org.jspecify.annotations.NullMarked;
