package io.waypost.siena.internal;

import static io.waypost.filter.Filter.not;
import static io.waypost.filter.Filter.where;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.waypost.ErrorCode;
import io.waypost.WaypostException;
import io.waypost.filter.Field;
import io.waypost.filter.Filter;
import io.waypost.message.Message;
import java.util.List;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SyntaxTest {

    private static final List<String> ODD_NAMES = List.of(
            "not", "OR", "true", "in", "body", "body.x", "", ".", "a.", "a b", "7up", "-x", "a-b", "`", "x", "größe");

    private static final List<String> SCRAPS = List.of(
            "(",
            ")",
            "'",
            "\"",
            "`",
            ".",
            ",",
            "not ",
            " and ",
            " in ",
            "x'",
            "-",
            "e",
            "9999999999",
            "1e999",
            "\uD83D",
            "\0",
            "\n",
            "<",
            "=");

    @Property(seed = "1", tries = 2000)
    void textAndTreeRoundTrip(@ForAll long seed) {
        Samples samples = new Samples(seed, 5);
        Filter filter = samples.filter(3, () -> switch (samples.random.nextInt(4)) {
            case 0 -> Field.attribute(samples.pick(ODD_NAMES));
            case 1 -> Field.of("body." + samples.pick(ODD_NAMES));
            case 2 -> Field.attribute(samples.text());
            default -> samples.field();
        });

        assertThat(Filter.parse(filter.toString())).isEqualTo(filter);
    }

    @Property(seed = "1", tries = 5000)
    void mutatedTextGivesAFilterOrASyntaxError(@ForAll long seed) {
        Samples samples = new Samples(seed, 5);
        StringBuilder text = new StringBuilder(samples.filter().toString());
        for (int left = 1 + samples.random.nextInt(3); left > 0; left--) {
            int at = samples.random.nextInt(text.length() + 1);
            text.replace(at, at + samples.random.nextInt(4), samples.random.nextBoolean() ? samples.pick(SCRAPS) : "");
        }

        Filter filter;
        try {
            filter = Filter.parse(text.toString());
        } catch (WaypostException e) {
            assertThat(e.code()).isEqualTo(ErrorCode.INVALID);
            assertThat(e).hasMessageMatching("Bad filter at (line \\d+, )?column \\d+: .+\\.");
            return;
        }
        assertThat(Filter.parse(filter.toString())).isEqualTo(filter);
    }

    @Test
    void theBuilderMakesTheSameTree() {
        assertThat(Filter.parse(
                        "symbol == \"AB\" AND price Between 1 and 2.5 Or NOT (size <> -3 or a.b IN (1, 'x', null))"))
                .isEqualTo(where("symbol")
                        .equalTo("AB")
                        .and(where("price").between(1, 2.5f))
                        .or(not(where("size").notEqualTo(-3).or(where("a.b").in(1, "x", null)))));
        assertThat(Filter.parse("\uFEFFa>=.5\u00A0and\tb\r\nstarts  with'it''s C:\\'and c<=+5"))
                .isEqualTo(where("a")
                        .atLeast(0.5)
                        .and(where("b").startsWith("it's C:\\"))
                        .and(where("c").atMost(5)));
    }

    @Test
    void aValueOrNameGivenToTheBuilderIsNeverSyntax() {
        Filter filter = Filter.parse(
                where("a` exists or `b").equalTo("x' or b exists or a = 'y").toString());

        assertThat(filter.matches(Message.of("a", "x", "b", 1))).isFalse();
        assertThat(filter.matches(Message.of("a` exists or `b", "x' or b exists or a = 'y")))
                .isTrue();
    }

    @Test
    void theBuilderRefusesWhatCouldNeverMatch() {
        assertThatThrownBy(() -> where("a").equalTo(Double.NaN)).hasMessageContaining("NaN");
        assertThatThrownBy(() -> where("a").equalTo(List.of())).hasMessageContaining("cannot compare with a java.util");
        assertThatThrownBy(() -> where("a").startsWith(7)).hasMessageContaining("takes text or bytes");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            price >                  | column 8: expected a value (a number, 'text' in quotes, true, false or null), but the filter ends
            symbol = AB              | column 10: expected a value (a number, 'text' in quotes, true, false or null), but found "AB"
            day = 2027-01-02         | column 7: expected a value
            a = ‘x’                  | column 5: expected a value
            a = 1 && b = 2           | column 7: expected "and", "or" or the end, but found "&&"
            a = 1 and and b = 2      | column 11: expected a name, but found "and"
            a like 'x%'              | column 3: expected an operator (=, !=,
            a = 'x                   | column 5: the quotation that starts here has no closing '
            (a = 1                   | column 7: expected "and", "or" or ")", but the filter ends
            a in (1 2)               | column 9: expected "," or ")"
            a between 1 or 2         | column 13: expected "and"
            a starts 'x'             | column 10: expected "with"
            a contains 7             | column 12: expected text in quotes
            "a" = 1                  | column 1: expected a name
            a = 9223372036854775808  | column 5: expected an integer that fits 64 bits
            a = x'abc'               | column 5: expected bytes as pairs
            `😀` = 1 2               | column 9: expected "and"
            """)
    void aMistakeShowsItsColumnAndWhatWasExpected(String text, String message) {
        assertThatThrownBy(() -> Filter.parse(text)).hasMessageStartingWith("Bad filter at " + message);
    }

    @Test
    void countsLinesAndLimitsNesting() {
        assertThatThrownBy(() -> Filter.parse("a = 1\r\nand b")).hasMessageContaining("line 2, column 6");
        assertThat(Filter.parse("(".repeat(32) + "a exists" + ")".repeat(32)))
                .isEqualTo(where("a").exists());
        assertThatThrownBy(() -> Filter.parse("not (".repeat(30_000))).hasMessageContaining("may nest 32 deep");
    }
}
