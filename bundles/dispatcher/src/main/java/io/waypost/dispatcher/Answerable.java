package io.waypost.dispatcher;

import org.osgi.annotation.versioning.ConsumerType;

/** How a request is answered, at once or later. */
@ConsumerType
public interface Answerable {

    /** Answers with a count, if the client asked for an answer. */
    void confirm(int count);

    /**
     * Takes on the answer, in place of {@link #confirm}. The handler must then return true, and throw nothing.
     *
     * @param moreBytes the heap that the handler holds meanwhile, beyond a copy of the request
     */
    Deferred defer(int moreBytes);
}
