package io.waypost.cli.internal.load;

import io.waypost.ErrorCode;
import io.waypost.WaypostException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Function;
import org.HdrHistogram.Histogram;

/**
 * One client that asks and one that answers each request with its own body. Every answer is checked against its request.
 *
 * @param size the bytes of each body
 * @param inFlight how many requests are kept unanswered
 */
public record RequestLoad(int size, int inFlight) {

    private static final long LONGEST_SILENCE_SECONDS = 20;

    public RequestLoad {
        if (size < Long.BYTES || inFlight < 1) {
            throw ErrorCode.INVALID.because("A load needs bodies of at least 8 bytes, and a request in flight.");
        }
    }

    /**
     * What was measured.
     *
     * @param latencyNanos from the call that asks until the caller has the answer
     */
    public record Result(double answersASecond, Histogram latencyNanos) {}

    /** {@code clients} opens a client that goes by a name. */
    public Result measure(Function<String, LoadClient> clients, Duration warmUp, Duration duration)
            throws InterruptedException {
        String name = "bench/" + Integer.toHexString(ThreadLocalRandom.current().nextInt(1 << 12, 1 << 16));
        try (LoadClient responder = clients.apply(name);
                LoadClient requester = clients.apply(name + "-asker")) {
            responder.echo(name);
            Function<byte[], LoadClient.Asked<?>> ask = requester.requester(name);
            run(ask, warmUp);
            return run(ask, duration);
        }
    }

    private Result run(Function<byte[], LoadClient.Asked<?>> ask, Duration duration) throws InterruptedException {
        Deque<LoadClient.Asked<?>> unanswered = new ArrayDeque<>();
        long[] askedAt = new long[inFlight];
        SequenceCheck check = new SequenceCheck(size);
        Histogram latency = new Histogram(3);
        long started = System.nanoTime();
        long now = started;
        long asked = 0;
        do {
            while (unanswered.size() < inFlight && now - started < duration.toNanos()) {
                askedAt[(int) (asked % inFlight)] = now;
                unanswered.add(ask.apply(SequenceCheck.body(size, asked++)));
            }
            int slot = (int) ((asked - unanswered.size()) % inFlight);
            check.accept(answerOf(unanswered.remove()));
            now = System.nanoTime();
            latency.recordValue(now - askedAt[slot]);
        } while (!unanswered.isEmpty() || now - started < duration.toNanos());
        return new Result(check.received() * 1e9 / (now - started), latency);
    }

    private static <T> ByteBuffer answerOf(LoadClient.Asked<T> request) throws InterruptedException {
        try {
            return request.body().apply(request.answer().get(LONGEST_SILENCE_SECONDS, TimeUnit.SECONDS));
        } catch (ExecutionException | TimeoutException e) {
            throw WaypostException.from(e, ErrorCode.TIMEOUT);
        }
    }
}
