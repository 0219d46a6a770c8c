package io.waypost.queue.internal.engine;

import io.waypost.WaypostException;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * Who asks for something. Any thread may call it.
 *
 * @param creationDenial makes the refusal if the user may not create that queue, and is otherwise empty
 */
public record Caller(String user, Supplier<Optional<WaypostException>> creationDenial) {

    public static Caller trusted(String user) {
        return new Caller(user, Optional::empty);
    }
}
