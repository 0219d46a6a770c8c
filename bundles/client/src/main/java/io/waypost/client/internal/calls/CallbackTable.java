package io.waypost.client.internal.calls;

import io.waypost.ErrorCode;
import io.waypost.time.Ticker;
import java.security.SecureRandom;
import java.time.Duration;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.Map;
import java.util.Optional;

/** The callbacks that one client has sent out, each until its time is up. Any thread may call it. */
final class CallbackTable {

    private static final int MOST = 500_000;

    private static final class Lent {

        final long number;
        final Callee callee;
        long lastTick;

        Lent(long number, Callee callee) {
            this.number = number;
            this.callee = callee;
        }
    }

    private final Map<Long, Lent> byNumber = new HashMap<>();
    private final IdentityHashMap<Object, Lent> byObject = new IdentityHashMap<>();

    /** Whoever knows a number can call its callback, so none can be guessed from another. */
    private final SecureRandom numbers = new SecureRandom();

    private long ticks;

    /** An object that is passed again keeps its number, and lasts longer. */
    synchronized long lend(Callee callee, Duration life) {
        Lent lent = byObject.get(callee.target());
        if (lent == null || !lent.callee.signatures().equals(callee.signatures())) {
            if (byNumber.size() >= MOST) {
                throw ErrorCode.LIMIT.because(
                        "A client may have %d callbacks waiting. Pass the same object again, or give the proxy a shorter callback life."
                                .formatted(MOST));
            }
            lent = new Lent(numbers.nextLong(), callee);
            byNumber.put(lent.number, lent);
            byObject.put(callee.target(), lent);
        }
        lent.lastTick = Math.max(lent.lastTick, ticks + Ticker.ticks(life));
        return lent.number;
    }

    synchronized Optional<Callee> find(long number) {
        return Optional.ofNullable(byNumber.get(number))
                .filter(lent -> lent.lastTick >= ticks)
                .map(lent -> lent.callee);
    }

    synchronized void tick() {
        if (++ticks % (10 * Ticker.TICKS_A_SECOND) == 0) {
            byNumber.values().removeIf(lent -> lent.lastTick < ticks);
            byObject.values().removeIf(lent -> lent.lastTick < ticks);
        }
    }
}
