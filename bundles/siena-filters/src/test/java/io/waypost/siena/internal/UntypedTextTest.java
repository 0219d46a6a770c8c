package io.waypost.siena.internal;

import static org.assertj.core.api.Assertions.assertThat;

import io.waypost.filter.Filter;
import io.waypost.message.Envelope;
import io.waypost.message.Message;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class UntypedTextTest {

    private static final List<String> TEXTS =
            List.of("5", "5.0", "+5", "50", "-1e2", ".5", "true", "false", "abc", "", " 5", "0x5", "NaN");
    private static final List<String> OPERANDS =
            List.of("5", "50", "0.5", "-100", "'5'", "'50'", "'abc'", "'true'", "true", "false");

    private static Message untyped(Object value) {
        return Envelope.withFlags(Message.of("x", value), Envelope.UNTYPED);
    }

    /** Each operator with each operand that it takes. */
    private static List<Filter> filters() {
        List<String> texts = new ArrayList<>(
                List.of("x exists", "x in (5, 'abc', true)", "x > 1 and x < 9", "x starts with '5'", "x contains '0'"));
        for (String operand : OPERANDS) {
            Stream.of("=", "!=", "has").forEach(operator -> texts.add("x %s %s".formatted(operator, operand)));
            Stream.of("<", ">=")
                    .filter(operator -> !operand.matches("true|false"))
                    .forEach(operator -> texts.add("x %s %s".formatted(operator, operand)));
        }
        return texts.stream()
                .map(Filter::parse)
                .flatMap(filter -> Stream.of(filter, Filter.not(filter)))
                .toList();
    }

    private static List<Message> events() {
        return TEXTS.stream()
                .flatMap(text -> Stream.of(untyped(text), untyped(List.of("abc", text)), Message.of("x", text)))
                .toList();
    }

    @Test
    void onlyUntypedTextIsReadAsWhatItSpells() {
        assertThat(TEXTS)
                .filteredOn(text -> Filter.parse("x = 5").matches(untyped(text)))
                .containsExactly("5", "5.0", "+5");
        assertThat(TEXTS)
                .filteredOn(text -> Filter.parse("x < 1").matches(untyped(text)))
                .containsExactly("-1e2", ".5");
        assertThat(TEXTS)
                .filteredOn(text -> Filter.parse("x = true or x = '5'").matches(untyped(text)))
                .containsExactly("5", "true");
        assertThat(TEXTS).noneMatch(text -> Filter.parse("x = 5 or x = true").matches(Message.of("x", text)));
    }

    @Test
    void theIndexFindsWhatEachFilterMatches() {
        List<Filter> filters = filters();
        Indexed indexed = new Indexed();
        filters.forEach(indexed::add);

        for (Message event : events()) {
            assertThat(indexed.match(event).stream().map(indexed.filters::get))
                    .as("%s", event)
                    .containsExactlyInAnyOrderElementsOf(filters.stream()
                            .filter(filter -> filter.matches(event))
                            .toList());
        }
    }

    @Test
    void coveringStaysSound() {
        List<Filter> filters = filters();
        List<Message> events = events();

        for (Filter narrow : filters) {
            List<Message> passing = events.stream().filter(narrow::matches).toList();
            filters.stream()
                    .filter(wide -> wide.covers(narrow))
                    .forEach(wide ->
                            assertThat(passing).as("%s covers %s", wide, narrow).allMatch(wide::matches));
        }
    }
}
