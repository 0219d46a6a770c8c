package io.waypost.benchmarks;

import io.waypost.filter.Filter;
import io.waypost.message.Message;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;

/** Matches one event after another, each once in a long while, so that what it reaches of the index is not in a cache. */
@State(Scope.Thread)
public class FilterBenchmark {

    static final String TOO_SLOW = "not built in time";

    private static final int EVENTS = 1 << 17;

    /** As many events are checked as come to so many tries of a filter. */
    private static final int CHECKED_PAIRS = 4_000_000;

    /** Who matches. */
    public enum Side {
        WAYPOST,
        WAYPOST_JSON,
        RULER;

        Contender create() {
            return this == RULER ? new RulerContender() : new WaypostContender(this == WAYPOST_JSON);
        }
    }

    @Param
    public Family family = Family.MIXED;

    @Param
    public Side side = Side.WAYPOST;

    @Param("1000")
    public int size;

    @Param("100")
    public int buildSeconds;

    private Contender contender = side.create();
    private byte[][] events = {};
    private int next;

    @Setup
    public void build() throws InterruptedException, ExecutionException {
        contender = side.create();
        AtomicInteger number = new AtomicInteger();
        try {
            CompletableFuture.runAsync(
                            () -> family.filters(size)
                                    .forEach(filter -> contender.add(number.getAndIncrement(), filter)),
                            work -> {
                                Thread builder = new Thread(work);
                                builder.setDaemon(true);
                                builder.start();
                            })
                    .get(buildSeconds, TimeUnit.SECONDS);
        } catch (TimeoutException e) {
            throw new IllegalStateException(TOO_SLOW, e);
        }
        check();
        events = family.events(size).limit(EVENTS).map(contender::encode).toArray(byte[][]::new);
        System.gc();
    }

    /** Holds the matcher to what each filter, tried alone, says of the first events. */
    private void check() {
        List<Filter> filters = family.filters(size).toList();
        family.events(size).limit(Math.min(200, CHECKED_PAIRS / size)).forEach(event -> {
            Message message = Message.of(event);
            List<Integer> expected = IntStream.range(0, size)
                    .filter(number -> filters.get(number).matches(message))
                    .boxed()
                    .toList();
            List<Integer> found =
                    contender.match(contender.encode(event)).stream().sorted().toList();
            if (!found.equals(expected)) {
                throw new IllegalStateException(
                        "%s matched %s with %s, not %s.".formatted(side, event, found, expected));
            }
        });
    }

    @Benchmark
    public List<Integer> match() {
        return contender.match(events[next++ & (EVENTS - 1)]);
    }
}
