package io.waypost.client.internal;

import io.waypost.ErrorCode;
import io.waypost.client.Connector;
import java.time.Duration;

/** A client's time-out and buffers, which {@link Connector} explains. */
public record Tuning(Duration timeout, int sendBufferBytes, int listenerBufferBytes, Redial redial) {

    public static final Tuning DEFAULT = new Tuning(Duration.ofSeconds(30), 8 << 20, 16 << 20, Redial.DEFAULT);

    public Tuning {
        if (timeout.isNegative() || timeout.isZero() || sendBufferBytes < 1 || listenerBufferBytes < 1) {
            throw ErrorCode.INVALID.because("A time-out or buffer must be greater than zero.");
        }
    }

    public Tuning with(Redial changed) {
        return new Tuning(timeout, sendBufferBytes, listenerBufferBytes, changed);
    }
}
