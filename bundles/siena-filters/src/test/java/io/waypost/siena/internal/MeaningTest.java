package io.waypost.siena.internal;

import static io.waypost.filter.Filter.where;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.waypost.bytes.ByteWriter;
import io.waypost.filter.Content;
import io.waypost.filter.Filter;
import io.waypost.message.Message;
import io.waypost.message.MessageJson;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class MeaningTest {

    /** The tree and the index must agree. */
    private static boolean matches(String text, Message event) {
        Filter filter = Filter.parse(text);
        Indexed indexed = new Indexed();
        indexed.add(filter);
        assertThat(indexed.match(event)).as(text).hasSize(filter.matches(event) ? 1 : 0);
        return filter.matches(event);
    }

    private static List<String> holding(Object value, String... comparisons) {
        return Stream.of(comparisons)
                .filter(comparison -> matches("v " + comparison, Message.of("v", value)))
                .toList();
    }

    /** The verdicts are those of the matcher of Siena 2.0.1, by Antonio Carzaniga and others. */
    @Test
    void agreesWithSiena() throws IOException {
        List<Message> cases;
        try (InputStream in = getClass().getResourceAsStream("/siena-verdicts.jsonl")) {
            cases = new String(in.readAllBytes(), UTF_8)
                    .lines()
                    .map(line -> Message.of(MessageJson.readAttributes(line.getBytes(UTF_8))))
                    .toList();
        }
        Indexed all = new Indexed();
        cases.forEach(each -> all.add(Filter.parse(each.string("filter"))));

        assertThat(cases).hasSize(600);
        for (int i = 0; i < cases.size(); i++) {
            Message each = cases.get(i);
            assertThat(matches(each.string("filter"), each.group("event")))
                    .as("%s", each)
                    .isEqualTo(each.bool("matches"));
            assertThat(all.match(each.group("event")).contains(i))
                    .as("%s", each)
                    .isEqualTo(each.bool("matches"));
        }
    }

    @Property(seed = "1", tries = 300)
    void aTreeMeansWhatThePlainEvaluatorSays(@ForAll long seed) {
        Samples samples = new Samples(seed, 0);
        Message event = samples.event();
        PlainEvaluator plain = new PlainEvaluator(event);
        for (int i = 0; i < 50; i++) {
            Filter filter = samples.filter();
            assertThat(filter.matches(event)).as("%s on %s", filter, event).isEqualTo(plain.matches(filter));
            assertThat(filter.mismatches(event).isEmpty()).isEqualTo(plain.matches(filter));
        }
    }

    @Test
    void theEmptyFilterMatchesEverything() {
        assertThat(Filter.parse(" \n")).isEqualTo(Filter.everything());
        assertThat(matches("", Message.EMPTY)).isTrue();
        assertThat(matches(where("a").in().toString(), Message.of("a", 1))).isFalse();
    }

    @Test
    void largeIntegersCompareExactly() {
        assertThat(holding(
                        9007199254740993L,
                        "= 9007199254740992",
                        "= 9007199254740992.0",
                        "> 9007199254740992.0",
                        "= 9007199254740993"))
                .containsExactly("> 9007199254740992.0", "= 9007199254740993");
        assertThat(holding(Long.MAX_VALUE, "< 9223372036854775808.0", "= 9223372036854775808.0"))
                .containsExactly("< 9223372036854775808.0");
    }

    @Test
    void textComparesAsJavaStringsDoAndNotAsItsBytes() {
        assertThat(holding("\uD83D\uDE00", "< '\uFFFD'", "> '\uFFFD'")).containsExactly("< '\uFFFD'");
    }

    @Test
    void definesNanNullBytesListsAndGroups() {
        assertThat(holding(Double.NaN, "= 0", "!= 0", "<= Infinity", ">= -Infinity", "exists"))
                .containsExactly("!= 0", "exists");
        assertThat(holding(null, "= null", "!= null", "!= 0", "= false", "< 1", "exists"))
                .containsExactly("= null", "!= 0", "exists");
        assertThat(holding(
                        new byte[] {'a', -1},
                        "= x'61FF'",
                        "> x'617f'",
                        "starts with x'61'",
                        "starts with 'a'",
                        "contains x'ff'"))
                .containsExactly("= x'61FF'", "> x'617f'", "starts with x'61'", "contains x'ff'");
        assertThat(holding(
                        List.of("red", 7), "has 'red'", "has 7.0", "has 'r'", "contains 'red'", "= 'red'", "!= 'red'"))
                .containsExactly("has 'red'", "has 7.0", "!= 'red'");
        assertThat(holding(Map.of("a", 1), "exists", "!= 1", "= 1", "has 1")).containsExactly("exists", "!= 1");
    }

    @Test
    void onlyNotHoldsOfAMissingAttribute() {
        assertThat(Stream.of("v != 1", "v not in (1)", "v not between 1 and 2", "not v = 1", "v not exists", "v = null")
                        .filter(text -> matches(text, Message.EMPTY)))
                .containsExactly("not v = 1", "v not exists");
    }

    @Test
    void aDottedPathLeadsIntoGroupsAndMatchesANameWithDots() {
        assertThat(matches("a.b.c = 1", Message.of("a", Map.of("b", Map.of("c", 1)))))
                .isTrue();
        assertThat(matches("a.b.c = 1", Message.of("a.b", Map.of("c", 1)))).isTrue();
        assertThat(matches("a.b = 2", Message.of("a", Map.of("b", 1), "a.b", 2)))
                .isTrue();
        assertThat(matches("b exists", Message.of("a", Map.of("b", 1)))).isFalse();
        assertThat(matches("`body.x` = 1 and body.x not exists", Message.of("body", Map.of("x", 1))))
                .isTrue();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "{\"x\": {\"y\": 31.5}}",
                "\uFEFF {\"x\":{\"y\":31.5}}\r\n",
                "{\"x\": {\"y\": 1, \"y\": 3.15e1}, \"big\": 123456789012345678901234567890, \"half\": \"\\ud83d\"}"
            })
    void readsAJsonBodyAsPeopleWriteIt(String body) {
        assertThat(matches("body.x.y = 31.5", Message.ofText(body))).isTrue();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"", "}", "31.5", "[{\"x\": 1}]", "{\"x\": 1", "{\"x\": 1} }", "{\"x\": 1}{}", "{\"x\": 1,}"})
    void aBodyThatIsNoJsonObjectHasNoFields(String body) {
        assertThat(matches("body.x exists", Message.ofText(body))).isFalse();
        assertThat(matches("body exists and not body.x = 1", Message.ofText(body)))
                .isTrue();
    }

    @Test
    void nothingCountsOfAMemberThatALaterOneReplaces() {
        assertThat(matches("body.a.x not exists and body.a.y = 2", Message.ofText("{\"a\":{\"x\":1},\"a\":{\"y\":2}}")))
                .isTrue();
        assertThat(matches("body.a.x not exists and body.a = 2", Message.ofText("{\"a\":{\"x\":1},\"a\":2}")))
                .isTrue();
    }

    @Test
    void anAttributeThatRulesAMessageOutSparesParsingItsBody() {
        ByteWriter out = new ByteWriter();
        Message.builder().attribute("kind", "other").text("{\"x\":1}").build().writeTo(out);
        byte[] bytes = out.toArray();
        Content content = new Content().pointAt(bytes, 0, bytes.length);
        Indexed indexed = new Indexed();
        IntStream.range(0, 100).forEach(i -> indexed.add(Filter.parse("body.x = %d and kind = 'order'".formatted(i))));
        indexed.add(Filter.parse("not body.x = 1 and not kind = 'other'"));

        assertThat(indexed.match(content, false)).contains(List.of());

        bytes[bytes.length - 2] = '2';
        assertThat(content.find(where("body.x")).decode()).isEqualTo(2L);
    }

    @Test
    void aBodyIsParsedOnceAndOnlyWhenAsked() {
        ByteWriter out = new ByteWriter();
        Message.builder().attribute("a", 1).text("{\"x\":1}").build().writeTo(out);
        byte[] bytes = out.toArray();
        Content content = new Content().pointAt(bytes, 0, bytes.length);

        assertThat(content.find(where("a")).decode()).isEqualTo(1L);
        bytes[bytes.length - 2] = '2';
        assertThat(content.find(where("body.x")).decode()).isEqualTo(2L);
        bytes[bytes.length - 2] = '3';
        assertThat(content.find(where("body.x")).decode()).isEqualTo(2L);
    }

    @Test
    void saysWhichPartsAnEventFails() {
        Filter filter = Filter.parse("ok exists and price > 10 and (size = 7 or site in ('a', 'b')) and not ok = true"
                + " and tags contains 'x' and body.y = 1");
        Message event = Message.of(Map.of("ok", true, "price", 9.5, "size", "7", "tags", List.of("x")));

        assertThat(filter.mismatches(event).stream().map(each -> each.part() + ": " + each.reason()))
                .containsExactly(
                        "price > 10: price is 9.5",
                        "size = 7: size is '7', which is text and not a number",
                        "site = 'a': site is missing",
                        "site = 'b': site is missing",
                        "not ok = true: ok is true",
                        "tags contains 'x': tags is [\"x\"], which is a list and not text (\"has\" looks for an element)",
                        "body.y = 1: the body is not a JSON object");
        assertThat(Filter.parse("x > 1")
                        .mismatches(Message.ofText("{\"x\": 2}"))
                        .get(0)
                        .reason())
                .isEqualTo("x is missing, but there is body.x");
    }
}
