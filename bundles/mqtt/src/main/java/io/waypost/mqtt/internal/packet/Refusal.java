package io.waypost.mqtt.internal.packet;

import static java.util.Objects.requireNonNull;

import io.waypost.ErrorCode;
import io.waypost.WaypostException;
import java.util.concurrent.CompletionException;

/** Why a packet or a connection is refused. */
public final class Refusal extends RuntimeException {

    private static final long serialVersionUID = 1L;

    public final Reason reason;

    Refusal(Reason reason, String sentence) {
        super(sentence, null, false, false);
        this.reason = reason;
    }

    /** Puts the hub's refusal of a request in MQTT's terms. {@code invalid} is for one that was badly made. */
    public static Refusal of(Throwable failure, Reason invalid) {
        Throwable cause = failure instanceof CompletionException ? requireNonNull(failure.getCause()) : failure;
        if (cause instanceof Refusal refusal) {
            return refusal;
        }
        WaypostException given = WaypostException.from(cause, ErrorCode.FAILED);
        Reason reason = switch (given.code()) {
            case INVALID -> invalid;
            case DENIED, LOGIN_FAILED -> Reason.NOT_AUTHORIZED;
            case LIMIT, FULL, TOO_SLOW -> Reason.QUOTA_EXCEEDED;
            default -> Reason.UNSPECIFIED;
        };
        return reason.because(given.getMessage());
    }

    @Override
    public String getMessage() {
        return requireNonNull(super.getMessage());
    }
}
