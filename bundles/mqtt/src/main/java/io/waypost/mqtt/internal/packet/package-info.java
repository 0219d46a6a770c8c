/** MQTT 3.1.1 and 5.0 on the wire. Numbers in brackets are those of the specifications' normative statements. */
@NullMarked
package io.waypost.mqtt.internal.packet;

import org.jspecify.annotations.NullMarked;
