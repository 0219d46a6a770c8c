package io.waypost.broker;

import io.waypost.dispatcher.Session;
import java.util.Optional;
import org.osgi.annotation.versioning.ConsumerType;

/** Chooses each client's {@link BodySerializer}. Called off the I/O threads; the answer is kept for the session. */
@ConsumerType
public interface BodySerializerProvider {

    /** Returns nothing to leave the choice to another provider, or else the client's bodies as they are. */
    Optional<BodySerializer> serializerFor(Session client);
}
