package io.waypost.queue;

import io.waypost.ErrorCode;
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

    /** Fails unless the user may make that, which is not there. */
    public void checkCreation(Name name) {
        Optional<WaypostException> denial = creationDenial.get();
        if (denial.isPresent()) {
            throw ErrorCode.DENIED.because(
                    "There is no %s. %s".formatted(name, denial.get().getMessage()));
        }
    }
}
