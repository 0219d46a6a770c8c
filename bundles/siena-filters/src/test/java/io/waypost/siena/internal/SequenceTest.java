package io.waypost.siena.internal;

import static io.waypost.filter.Filter.where;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.waypost.broker.FilterEngine;
import io.waypost.filter.Sequence;
import io.waypost.message.Message;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class SequenceTest {

    private long now;
    private final SienaFilters engine = new SienaFilters(Map.of("sequenceBudgetBytes", 100_000), () -> now);

    /** Follows a sequence whose steps each look for a letter. */
    private final class Follower {
        final List<List<Integer>> matches = new ArrayList<>();
        final FilterEngine.Tracker tracker;
        int lost;
        int position;

        Follower(String letters, UnaryOperator<Sequence> options) {
            Sequence sequence = Sequence.of(letters.chars()
                    .mapToObj(letter -> where("letters").contains(Character.toString(letter)))
                    .toList());
            tracker = engine.track(options.apply(sequence), (count, reason) -> lost += count);
        }

        Follower offer(Message event) {
            byte[] own = ByteBuffer.allocate(4).putInt(position).array();
            tracker.offer(Samples.contentOf(event), () -> own)
                    .ifPresent(earlier -> matches.add(Stream.concat(earlier.stream(), Stream.of(own))
                            .map(bytes -> ByteBuffer.wrap(bytes).getInt())
                            .toList()));
            position++;
            return this;
        }

        Follower offer(String letters, Object key) {
            return offer(Message.of("letters", letters, "key", key));
        }
    }

    private long held() {
        return (Long) engine.figures().get("sequenceBytes");
    }

    @Test
    void findsSienasExample() {
        Follower follower = new Follower("aba", sequence -> sequence);

        "aabxababbaaba".chars().forEach(letter -> follower.offer(Character.toString(letter), 0));

        assertThat(follower.matches).containsExactly(List.of(1, 2, 4), List.of(10, 11, 12));
    }

    @Property(seed = "1", tries = 500)
    void equalsTheRuleAsItIsWritten(@ForAll long seed) {
        Samples samples = new Samples(seed, 0);
        String steps = Stream.generate(() -> samples.pick(List.of("a", "b", "c")))
                .limit(1 + samples.random.nextInt(5))
                .collect(Collectors.joining());
        long window = samples.pick(List.of(5, 15, 1000));
        Follower follower = new Follower(steps, sequence -> sequence.per("key").within(Duration.ofMillis(window)));
        List<String> letters = new ArrayList<>();
        List<Long> times = new ArrayList<>();
        Map<Integer, List<Integer>> begun = new HashMap<>();
        List<List<Integer>> expected = new ArrayList<>();

        for (int i = 0; i < 200; i++) {
            now += samples.random.nextInt(4) * 1_000_000L;
            int key = samples.random.nextInt(2);
            times.add(now);
            letters.add(samples.pick(List.of("a", "b", "c", "ab", "abc", "x")));
            follower.offer(letters.get(i), samples.random.nextBoolean() ? (Object) key : (Object) (double) key);
            List<Integer> events = begun.computeIfAbsent(key, none -> new ArrayList<>());
            if (letters.get(i).chars().anyMatch(letter -> steps.indexOf(letter) >= 0)) {
                events.add(i);
            }
            while (!events.isEmpty()
                    && (now - times.get(events.get(0)) > window * 1_000_000
                            || IntStream.range(0, events.size())
                                    .anyMatch(step ->
                                            letters.get(events.get(step)).indexOf(steps.charAt(step)) < 0))) {
                events.remove(0);
            }
            if (events.size() == steps.length()) {
                expected.add(begun.remove(key));
            }
        }

        follower.tracker.close();
        assertThat(follower.matches).isEqualTo(expected);
        assertThat(held()).isZero();
    }

    @Test
    void ignoresAnEventWithoutTheKeyAndTellsTextFromNumbers() {
        Follower follower = new Follower("ab", sequence -> sequence.per("key"));

        follower.offer("a", 7).offer(Message.of("letters", "b")).offer("b", "7").offer("b", 7.0);

        assertThat(follower.matches).containsExactly(List.of(0, 3));
    }

    @Test
    void takesAsManyStepsAsItSays() {
        Follower follower = new Follower("a".repeat(64), sequence -> sequence);

        IntStream.range(0, 130).forEach(i -> follower.offer("a", 0));

        assertThat(follower.matches).hasSize(2).allMatch(match -> match.size() == 64);
        assertThatThrownBy(() -> new Follower("a".repeat(65), sequence -> sequence))
                .hasMessageContaining("1 to 64 steps");
    }

    @Test
    void aGreedySequenceLosesItsOldestAndIsToldWhileAModestOneLosesNothing() {
        Follower modest = new Follower("ab", sequence -> sequence.per("key")).offer("a", 0);
        Follower greedy = new Follower("ab", sequence -> sequence.per("key"));

        for (int key = 0; key < 10_000; key++) {
            greedy.offer("a", key);
            assertThat(held()).isLessThanOrEqualTo(100_000);
        }
        IntStream.range(0, 10_000).forEach(key -> greedy.offer("b", key));

        assertThat(modest.offer("b", 0).matches).hasSize(1);
        assertThat(modest.lost).isZero();
        assertThat(greedy.matches).hasSize(10_000 - greedy.lost).contains(List.of(9_999, 19_999));
        assertThat(engine.dropped()).containsEntry("sequence_budget", (long) greedy.lost);
    }

    @Test
    void whatTheWindowHasClosedOnMakesRoomAndIsNoLoss() {
        Follower idle = new Follower("ab", sequence -> sequence.per("key").within(Duration.ofSeconds(1)));
        Follower busy = new Follower("ab", sequence -> sequence.per("key").within(Duration.ofSeconds(1)));
        IntStream.range(0, 300).forEach(key -> idle.offer("a", key));

        for (int key = 0; key < 10_000; key++) {
            now += key == 0 ? 2_000_000_000 : 4_000_000;
            busy.offer("a", key);
        }

        assertThat(idle.lost + busy.lost).isZero();
        assertThat(held()).isBetween(1L, 100_000L);
    }
}
