package io.waypost.dispatcher;

import io.waypost.ErrorCode;
import io.waypost.WaypostException;
import io.waypost.bytes.ByteReader;
import io.waypost.wire.Frames;
import java.util.Set;
import org.osgi.annotation.versioning.ConsumerType;

/** Handles requests of its own frame types, straight from the read buffer. Called in each session's order. */
@ConsumerType
public interface FrameHandler {

    /** {@link Frames#SETTLE} is always shown on the reading thread, once, and out of order. */
    Set<Integer> frameTypes();

    /**
     * Handles a request, whose id has been read. It must not block except in {@link Request#callOut}.
     *
     * <p>A {@link WaypostException} refuses the request. With {@link ErrorCode#PROTOCOL} it ends the connection, and with
     * {@link ErrorCode#UNAVAILABLE} the request is first tried again for a few seconds.
     *
     * @return false, having done nothing, to be shown the request again off the I/O threads
     */
    boolean handle(Request request, int type, ByteReader frame);
}
