/** What outlasts an MQTT connection: subscriptions, packet identifiers, queues and wills. */
@NullMarked
package io.waypost.mqtt.internal.session;

import org.jspecify.annotations.NullMarked;
