package io.waypost.mqtt.internal.session;

import io.waypost.ErrorCode;
import java.util.HashMap;
import java.util.Map;
import java.util.function.LongSupplier;

/** The heap that sessions take, with their subscriptions and wills. Any thread may call it. */
final class Budget {

    private final LongSupplier limit;
    private final Map<String, Long> byUser = new HashMap<>();

    private long total;

    Budget(LongSupplier limit) {
        this.limit = limit;
    }

    synchronized void charge(String user, long bytes, boolean mayRefuse) {
        long most = limit.getAsLong();
        if (mayRefuse
                && bytes > 0
                && (total + bytes > most || byUser.getOrDefault(user, 0L) + bytes > most - most / 4)) {
            throw ErrorCode.LIMIT.because(
                    "MQTT sessions may take %d bytes, and one user's three quarters of that (sessionBudgetBytes)."
                            .formatted(most));
        }
        total += bytes;
        byUser.merge(user, bytes, Long::sum);
        byUser.remove(user, 0L);
    }
}
