package io.waypost.overlay.internal.routing;

import static org.assertj.core.api.Assertions.assertThat;

import io.waypost.broker.Want;
import io.waypost.filter.Filter;
import io.waypost.topic.TopicPattern;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SummaryTest {

    private final Set<Want> announced = new HashSet<>();
    private Summary summary = new Summary(100);

    private static Want want(String pattern, String filter) {
        return new Want(new TopicPattern(pattern), filter);
    }

    private Summary.Difference settle() {
        Summary.Difference difference = summary.settle();
        difference.added().forEach(want -> assertThat(announced.add(want)).isTrue());
        difference.removed().forEach(want -> assertThat(announced.remove(want)).isTrue());
        return difference;
    }

    private Summary.Difference change(int by, Want... wants) {
        Stream.of(wants).forEach(want -> summary.change(want, by));
        return settle();
    }

    @Test
    void leavesOutWhatIsCoveredAndSaysItOnceItsCoverHasGone() {
        Want narrow = want("plant/boiler/heat", "celsius > 90");
        Want wide = want("plant/+/heat", "celsius > 30");
        change(1, narrow);

        assertThat(change(1, wide)).isEqualTo(new Summary.Difference(List.of(wide), List.of(narrow)));
        assertThat(change(1, want("plant/pump/heat", "celsius = 40 and site = 'north'"))
                        .added())
                .isEmpty();
        assertThat(change(-1, wide).added())
                .containsExactlyInAnyOrder(narrow, want("plant/pump/heat", "celsius = 40 and site = 'north'"));
    }

    @Test
    void keepsAWantWhileAnySubscriptionHasItHoweverItIsSpelled() {
        change(1, want("a", "n>1"), want("a", "n>1"), want("a", "n > 1"));

        change(-1, want("a", "n>1"), want("a", "n>1"));
        assertThat(announced).containsExactly(want("a", "n > 1"));
        change(-1, want("a", "n > 1"));
        assertThat(announced).isEmpty();
    }

    @Test
    void widensNoFurtherThanItMustAndBecomesExactAgain() {
        Want[] devices = IntStream.range(0, 20_000)
                .mapToObj(i -> want("site/devices/" + i + "/commands", ""))
                .toArray(Want[]::new);
        Want[] alarms = IntStream.range(0, 500)
                .mapToObj(i -> want("alarms", "level = 'high' and zone = " + i))
                .toArray(Want[]::new);

        change(1, devices);
        change(1, alarms);
        assertThat(announced).containsExactlyInAnyOrder(want("site/devices/#", ""), want("alarms", "level = 'high'"));

        change(-1, alarms);
        change(-1, Arrays.copyOfRange(devices, 2, devices.length));
        assertThat(announced).containsExactlyInAnyOrder(devices[0], devices[1]);
        assertThat(summary.isWidened()).isFalse();
    }

    @Test
    void asksForTheWholePatternOfAFilterThatIsTooLongToSend() {
        change(1, want("a", "name = '" + "x".repeat(Term.LONGEST_FILTER) + "'"));

        assertThat(announced).containsExactly(want("a", ""));
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 5, 20, 1000})
    void alwaysCoversEverySubscriptionWithinItsCap(int cap) {
        summary = new Summary(cap);
        Random random = new Random(cap);
        List<Want> held = new ArrayList<>();
        List<String> levels = List.of("a", "b", "c", "d", "+", "");
        for (int step = 0; step < 1500; step++) {
            if (random.nextInt(1500) < step && !held.isEmpty()) {
                summary.change(held.remove(random.nextInt(held.size())), -1);
            } else {
                String pattern = "t/" + levels.get(random.nextInt(6)) + "/"
                        + (random.nextInt(20) == 0 ? "#" : levels.get(random.nextInt(6)));
                held.add(want(
                        pattern,
                        List.of("n = %d", "n > %d and s = 'x'", "s = 'y' or n = %d")
                                .get(random.nextInt(3))
                                .formatted(random.nextInt(30))));
                summary.change(held.getLast(), 1);
            }
            if (step % 25 == 0) {
                settle();
                assertThat(announced).hasSizeLessThanOrEqualTo(cap);
                assertThat(held)
                        .allMatch(want -> announced.stream()
                                .anyMatch(root -> root.pattern().covers(want.pattern())
                                        && Filter.parse(root.filter()).covers(Filter.parse(want.filter()))));
            }
        }
        change(-1, held.toArray(Want[]::new));
        assertThat(announced).isEmpty();
    }
}
