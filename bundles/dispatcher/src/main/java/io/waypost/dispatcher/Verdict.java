package io.waypost.dispatcher;

import static java.util.Objects.requireNonNull;

import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A hook's answer to a request. */
public final class Verdict {

    private static final Verdict ACCEPT = new Verdict(null);

    private final @Nullable String refusal;

    private Verdict(@Nullable String refusal) {
        this.refusal = refusal;
    }

    public static Verdict accept() {
        return ACCEPT;
    }

    /** The client is shown the reason. */
    public static Verdict refuse(String reason) {
        return new Verdict(requireNonNull(reason));
    }

    public Optional<String> refusal() {
        return Optional.ofNullable(refusal);
    }
}
