package io.waypost.benchmarks;

import static io.waypost.filter.Filter.where;

import io.waypost.cli.internal.load.LoadClient;
import io.waypost.cli.internal.load.WaypostLoadClient;
import io.waypost.client.Hub;
import io.waypost.client.Subscription;
import io.waypost.filter.Filter;
import io.waypost.message.Message;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.IntStream;

/**
 * Publishes quotes, each of which matches one of 100,000 filters, in an order that no cache can follow. Before each it may
 * publish some that match none by their region alone. It subscribes with all those filters or with none.
 */
final class ContentLoadClient implements LoadClient {

    private static final int SYMBOLS = 10_000;
    private static final int BANDS = 10;
    private static final int FILTERS = SYMBOLS * BANDS;

    /** Shares no factor with the number of filters, so that its multiples visit them all. */
    private static final int STRIDE = 38_197;

    private final Hub hub;
    private final boolean filtered;
    private final int misses;
    private final List<Message> quotes = new ArrayList<>();
    private final List<Message> strays = new ArrayList<>();
    private long sent;
    private long sentStrays;

    ContentLoadClient(LoadClient connected, boolean filtered, int misses) {
        this.misses = misses;
        this.hub = ((WaypostLoadClient) connected).hub();
        this.filtered = filtered;
    }

    private static int filterOf(long number) {
        return (int) (number * STRIDE % FILTERS);
    }

    /** The quote of that number, made on first use. */
    private static Message quote(List<Message> made, long number, String regionPrefix) {
        if (made.size() < FILTERS) {
            int filter = filterOf(number);
            made.add(Message.of(Map.of(
                    "symbol",
                    "S" + filter / BANDS,
                    "price",
                    filter % BANDS * 100 + 42.5,
                    "region",
                    regionPrefix + Family.region(filter))));
        }
        return made.get((int) (number % FILTERS));
    }

    private static Filter filter(int filter) {
        return where("symbol")
                .equalTo("S" + filter / BANDS)
                .and(where("price").atLeast(filter % BANDS * 100))
                .and(where("price").lessThan(filter % BANDS * 100 + 100))
                .and(where("region").startsWith(Family.region(filter).substring(0, 4)));
    }

    @Override
    public void publish(String topic, byte[] body) {
        for (int i = 0; i < misses; i++) {
            hub.publish(topic, quote(strays, sentStrays++, "x").withBody(body));
        }
        hub.publish(topic, quote(quotes, sent++, "").withBody(body));
    }

    /** A message that came under the wrong filter is passed on empty, which fails the run. */
    @Override
    public void subscribe(List<String> topics, Consumer<ByteBuffer> bodies) {
        List<Filter> filters = filtered
                ? IntStream.range(0, FILTERS)
                        .mapToObj(ContentLoadClient::filter)
                        .toList()
                : List.of(Filter.everything());
        List<Subscription> inOrder = new ArrayList<>();
        List<Subscription> made = hub.subscribe(topics, filters, delivery -> {
            ByteBuffer body = delivery.message().bodyBuffer();
            List<Subscription> matched = delivery.subscriptions();
            boolean right =
                    matched.size() == 1 && matched.getFirst().equals(inOrder.get((int) (body.getLong(0) % FILTERS)));
            bodies.accept(right ? body : ByteBuffer.allocate(0));
        });
        IntStream.range(0, FILTERS).forEach(number -> inOrder.add(made.get(filtered ? filterOf(number) : 0)));
    }

    @Override
    public String separator() {
        return "/";
    }

    @Override
    public void echo(String name) {
        new WaypostLoadClient(hub).echo(name);
    }

    @Override
    public Function<byte[], Asked<?>> requester(String name) {
        return new WaypostLoadClient(hub).requester(name);
    }

    @Override
    public void close() {
        hub.close();
    }
}
