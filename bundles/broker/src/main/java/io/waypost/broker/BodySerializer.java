package io.waypost.broker;

import org.osgi.annotation.versioning.ConsumerType;

/**
 * Converts between the bodies that one client sends and gets, and the form that they have in the hub: by decrypting and
 * encrypting with that client's key, for one. Called off the I/O threads, on several at once.
 */
@ConsumerType
public interface BodySerializer {

    /** Converts what the client has published. If this throws, the publication is refused. */
    byte[] fromClient(byte[] body) throws Exception;

    /** Converts what the client is to get. If this throws, the client is disconnected, so that it learns of the gap. */
    byte[] toClient(byte[] body) throws Exception;
}
