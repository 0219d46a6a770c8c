package io.waypost.mqtt.internal.session;

/**
 * A message that a session has been sent from no queue, and has not acknowledged.
 *
 * @param packet its PUBLISH, if that may have to be sent again
 * @param released whether the client has been sent its PUBREL
 */
@SuppressWarnings("ArrayRecordComponent") // They are never compared.
public record Flight(int qos, byte[] packet, boolean released) {}
