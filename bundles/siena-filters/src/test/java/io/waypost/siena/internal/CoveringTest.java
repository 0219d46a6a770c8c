package io.waypost.siena.internal;

import static io.waypost.filter.Filter.where;
import static org.assertj.core.api.Assertions.assertThat;

import io.waypost.filter.Filter;
import io.waypost.message.Message;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CoveringTest {

    @Test
    void neverSaysYesWrongly() {
        Samples samples = new Samples(1, 0);
        List<PlainEvaluator> events = Stream.generate(() ->
                        Message.of(samples.random.nextInt(9) == 0 ? "c" : "a", samples.value(), "b", samples.value()))
                .limit(3000)
                .map(PlainEvaluator::new)
                .toList();
        Map<Filter, BitSet> matched = new LinkedHashMap<>();
        while (matched.size() < 900) {
            Filter filter = samples.filter(matched.size() % 3, () -> where(samples.random.nextInt(6) == 0 ? "b" : "a"));
            BitSet bits = new BitSet();
            IntStream.range(0, events.size())
                    .filter(i -> events.get(i).matches(filter))
                    .forEach(bits::set);
            matched.put(filter, bits);
        }

        int telling = 0;
        for (Map.Entry<Filter, BitSet> wide : matched.entrySet()) {
            for (Map.Entry<Filter, BitSet> narrow : matched.entrySet()) {
                if (wide.getKey().covers(narrow.getKey())) {
                    BitSet escaped = (BitSet) narrow.getValue().clone();
                    escaped.andNot(wide.getValue());
                    assertThat(escaped.isEmpty())
                            .as("%s covers %s", wide.getKey(), narrow.getKey())
                            .isTrue();
                    telling += narrow.getValue().isEmpty() || wide.getValue().cardinality() == events.size() ? 0 : 1;
                }
            }
        }
        assertThat(telling).isGreaterThan(10_000);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            true                           | a = 1
            a > 5                          | a > 5.5
            a >= 5                         | a > 5
            a > 5                          | a = 6 and b = 'x'
            a between 1 and 10             | a > 2 and a < 3
            a between 1 and 10             | a in (1, 5.5, 10)
            a in (1, 2, 3)                 | a in (3.0, 1)
            a != 5                         | a > 5
            a exists                       | a != 5
            s starts with 'ab'             | s starts with 'abc'
            s ends with 'bc'               | s = 'abc'
            s contains 'b'                 | s contains 'abc'
            s contains 'b'                 | s starts with 'abc'
            s >= 'ab' and s < 'ac'         | s starts with 'ab'
            a = 1 or b = 2                 | b = 2 and c = 3
            not a > 5                      | not a > 4
            not a > 5                      | a < 5
            a not in (1, 2)                | a not in (1, 2, 3)
            not (a = 1 and b = 2)          | a = 2
            a = 1 and b = 1 or a = 2 and b = 1 | a in (1, 2) and b = 1 and c = 1
            """)
    void saysYesToTheUsualCasesAndNoToTheirReverse(String wide, String narrow) {
        assertThat(Filter.parse(wide).covers(Filter.parse(narrow))).isTrue();
        assertThat(Filter.parse(narrow).covers(Filter.parse(wide))).isFalse();
    }

    @Test
    void comparesLongListsAndGivesUpOnAPuzzle() {
        List<Integer> numbers = IntStream.range(0, 10_000).boxed().toList();
        assertThat(where("a").in(numbers).covers(where("a").in(numbers.subList(1, 9_999))))
                .isTrue();

        Filter cases = Filter.allOf(IntStream.range(0, 200)
                .mapToObj(i -> where("a" + i).in(1, 2, 3))
                .toList());
        Filter last = Filter.parse("a199 = 1 and b exists or a199 = 2 and b exists");
        assertThat(last.covers(cases)).isFalse();
    }
}
