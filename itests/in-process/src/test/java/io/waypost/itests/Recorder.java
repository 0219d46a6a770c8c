package io.waypost.itests;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.waypost.WaypostException;
import io.waypost.client.Delivery;
import io.waypost.client.Gap;
import io.waypost.client.Hub;
import io.waypost.client.Listener;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletionException;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;

/** A listener that keeps what it hears, gaps included, in order. */
final class Recorder implements Listener {

    static final Duration PATIENCE = Duration.ofSeconds(40);

    private final BlockingQueue<Object> heard = new LinkedBlockingQueue<>();

    static Recorder on(Hub hub, String... patterns) {
        Recorder recorder = new Recorder();
        hub.subscribe(List.of(patterns), recorder);
        return recorder;
    }

    /** The code of the failure that a call throws, directly or from a future. */
    static WaypostException failureOf(ThrowingCallable call) {
        Throwable thrown = catchThrowable(call);
        Throwable cause = thrown instanceof CompletionException ? thrown.getCause() : thrown;
        assertThat(cause).isInstanceOf(WaypostException.class);
        return (WaypostException) cause;
    }

    @Override
    public void onDelivery(Delivery delivery) {
        heard.add(delivery);
    }

    @Override
    public void onGap(Gap gap) {
        heard.add(gap);
    }

    private <T> T next(Class<T> type) {
        try {
            Object item = heard.poll(PATIENCE.toSeconds(), TimeUnit.SECONDS);
            assertThat(item).isInstanceOf(type);
            return type.cast(item);
        } catch (InterruptedException e) {
            throw new AssertionError(e);
        }
    }

    Delivery next() {
        return next(Delivery.class);
    }

    Delivery nextPastGaps() {
        Object item = next(Object.class);
        return item instanceof Delivery delivery ? delivery : nextPastGaps();
    }

    String nextText() {
        return next().message().text();
    }

    Gap nextGap() {
        return next(Gap.class);
    }

    boolean isEmpty() {
        return heard.isEmpty();
    }
}
