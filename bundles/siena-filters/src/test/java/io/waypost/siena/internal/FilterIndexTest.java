package io.waypost.siena.internal;

import static io.waypost.filter.Filter.where;
import static org.assertj.core.api.Assertions.assertThat;

import io.waypost.filter.Constraint;
import io.waypost.filter.Content;
import io.waypost.filter.Filter;
import io.waypost.filter.Operator;
import io.waypost.message.Message;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.DoubleSupplier;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class FilterIndexTest {

    @Property(seed = "1", tries = 20)
    void equalsThePlainEvaluatorAsItGrowsAndShrinks(@ForAll long seed) {
        Samples samples = new Samples(seed, (int) (seed & 1) * 60);
        check(samples, samples::filter, samples::event);
    }

    /** Filters of few shapes go deep: into forks within forks, and into trees of intervals. */
    @Property(seed = "1", tries = 20)
    void equalsThePlainEvaluatorOnFiltersThatAreAlike(@ForAll long seed) {
        Samples samples = new Samples(seed, 200);
        Filter shared = samples.pick(
                List.of(Filter.everything(), where("c").equalTo(1), where("s").contains("a")));
        check(
                samples,
                () -> {
                    int low = samples.random.nextInt(200);
                    return shared.and(where(samples.pick(List.of("n", "n", "m")))
                                    .between(low, low + samples.random.nextInt(30)))
                            .and(samples.random.nextInt(3) == 0 ? samples.constraint(where("s")) : Filter.everything());
                },
                () -> Message.of(Map.of(
                        "c",
                        1,
                        "s",
                        samples.text(),
                        "n",
                        samples.random.nextInt(200),
                        "m",
                        samples.random.nextDouble(200))));
    }

    @Property(seed = "1", tries = 20)
    void equalsThePlainEvaluatorOnBoxesOfAnyScale(@ForAll long seed) {
        Samples samples = new Samples(seed, 0);
        double unit = samples.pick(List.of(Double.MIN_VALUE, 0.1, 1.0, 0x1p40, 1e306));
        double origin = samples.pick(List.of(0.0, 0.0, 0x1p53, -1e9));
        DoubleSupplier place = () -> origin + unit * (samples.random.nextInt(40) - 20);
        Function<String, Filter> range = name -> {
            double low = place.getAsDouble();
            return where(name)
                    .atLeast(low)
                    .and(new Constraint(
                            where(name),
                            samples.pick(List.of(Operator.LESS, Operator.AT_MOST)),
                            low + unit * samples.random.nextInt(17)));
        };
        check(
                samples,
                () -> Filter.allOf(Stream.of("x", "y", "z")
                        .limit(2 + samples.random.nextInt(2))
                        .map(range)
                        .toList()),
                () -> Message.of(
                        Map.of("x", place.getAsDouble(), "y", (long) place.getAsDouble(), "z", place.getAsDouble())));
    }

    private static void check(Samples samples, Supplier<Filter> filters, Supplier<Message> events) {
        Indexed indexed = new Indexed();
        int matches = 0;
        for (int size : List.of(5, 40, 3000, 300, 1000, 20, 0)) {
            List<Integer> present = new ArrayList<>(indexed.filters.keySet());
            Collections.shuffle(present, samples.random);
            present.stream().skip(size).forEach(indexed::remove);
            while (indexed.filters.size() < size) {
                indexed.add(filters.get());
            }
            for (int i = 0; i < 12; i++) {
                Message event = events.get();
                List<Integer> expected = indexed.expected(event);
                assertThat(indexed.match(event)).as("%s", event).isEqualTo(expected);
                matches += expected.size();
            }
        }
        assertThat(matches).isPositive();
        assertThat(indexed.index.isEmpty()).isTrue();
        assertThat(indexed.index.targets()).isEmpty();
    }

    @Property(seed = "1", tries = 6)
    void filtersThatComeAndGoMakeNoOtherMissOrRepeatAnEvent(@ForAll long seed) {
        Samples samples = new Samples(seed, 60);
        Indexed indexed = new Indexed();
        int lasting = samples.pick(List.of(7, 100, 500));
        Stream.generate(samples::filter).limit(lasting).forEach(indexed::add);
        List<Filter> passing = Stream.generate(samples::filter).limit(800).toList();
        List<Message> events = Stream.generate(samples::event).limit(40).toList();
        List<List<Integer>> expected = events.stream().map(indexed::expected).toList();
        List<List<Boolean>> allowed = events.stream()
                .map(event ->
                        passing.stream().map(new PlainEvaluator(event)::matches).toList())
                .toList();

        CompletableFuture<Void> churn = CompletableFuture.runAsync(() -> {
            for (int round = 0; round < 12; round++) {
                List<Integer> added =
                        new ArrayList<>(passing.stream().map(indexed::add).toList());
                Collections.shuffle(added, samples.random);
                added.forEach(indexed::remove);
            }
        });
        for (int turn = 0; !churn.isDone() || turn < events.size(); turn++) {
            int event = turn % events.size();
            List<Integer> found = indexed.match(events.get(event));
            assertThat(found).doesNotHaveDuplicates();
            assertThat(found.stream().filter(position -> position < lasting).toList())
                    .isEqualTo(expected.get(event));
            assertThat(found)
                    .allMatch(position ->
                            position < lasting || allowed.get(event).get((position - lasting) % passing.size()));
        }
        churn.join();
    }

    @Test
    void aFilterWhoseOrsWouldExplodeStaysInProportion() {
        Filter exploding = Filter.allOf(IntStream.range(0, 100)
                .mapToObj(i -> where("a" + i).equalTo(1).or(where("b" + i).equalTo(1)))
                .toList());
        Indexed indexed = new Indexed();
        int position = indexed.add(exploding);
        Map<String, Object> attributes = new HashMap<>();
        IntStream.range(0, 100).forEach(i -> attributes.put((i % 3 == 0 ? "a" : "b") + i, 1));

        assertThat(indexed.weight(position))
                .isLessThan(100L * exploding.toString().length());
        assertThat(indexed.match(Message.of(attributes))).containsExactly(position);
        attributes.remove("a99");
        assertThat(indexed.match(Message.of(attributes))).isEmpty();
    }

    /** A hurried search gives up on having many filters to try, so one that finishes has been spared them. */
    @Test
    void ofTwoListsItEntersByTheOneThatFiltersDoNotShare() {
        Indexed indexed = new Indexed();
        IntStream.range(0, 20_000)
                .forEach(i -> indexed.add(where("type")
                        .in(1, 2, 3, 4, 5, 6)
                        .and(where("user").in(4 * i, 4 * i + 1, 4 * i + 2, 4 * i + 3))));
        Content event = Samples.contentOf(Message.of("type", 3, "user", 401));
        assertThat(indexed.match(event, true)).contains(List.of(100));

        IntStream.range(0, 40_000).forEach(i -> indexed.add(Filter.parse("not type = 3 and not user = " + i)));
        assertThat(indexed.match(event, true)).isEmpty();
        assertThat(indexed.match(event, false)).contains(List.of(100));
    }

    @Test
    void findsAValueInALongListAndAPieceOfALongText() {
        Indexed indexed = new Indexed();
        int listed = indexed.add(
                where("n").in(IntStream.range(0, 10_000).map(i -> 3 * i).boxed().toList()));
        int piece = indexed.add(where("body").contains("a".repeat(60_000) + "b"));

        assertThat(indexed.match(Message.of("n", 2997.0))).containsExactly(listed);
        assertThat(indexed.match(Message.of("n", 2998))).isEmpty();
        assertThat(indexed.match(Message.ofText("a".repeat(4_000_000) + "b"))).containsExactly(piece);
        assertThat(indexed.match(Message.ofText("a".repeat(4_000_000)))).isEmpty();
    }
}
