package io.waypost.topic;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.ArrayList;
import java.util.List;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class TopicTreeTest {

    private static final List<String> TOPICS = topics();

    private static List<String> topics() {
        List<String> all = new ArrayList<>(List.of("a", "b", "z", "", "$s"));
        for (int i = 0; all.get(i).split("/", -1).length < 4; i++) {
            for (String level : List.of("a", "b", "z", "")) {
                all.add(all.get(i) + "/" + level);
            }
        }
        all.remove("");
        return all;
    }

    @Provide
    Arbitrary<TopicPattern> pattern() {
        return Combinators.combine(
                        Arbitraries.of("a", "b", "+", "", "$s"),
                        Arbitraries.of("/a", "/b", "/+", "/").list().ofMaxSize(2),
                        Arbitraries.of("", "/#"))
                .as((first, more, end) -> first + String.join("", more) + end)
                .map(text -> new TopicPattern(text.isEmpty() ? "#" : text));
    }

    @Provide
    Arbitrary<List<TopicPattern>> patterns() {
        return pattern().list().uniqueElements().ofMaxSize(12);
    }

    /** MQTT's rules, written another way. */
    private static boolean matches(TopicPattern pattern, String topic) {
        String regex = pattern.text()
                .replace("$", "\\$")
                .replace("+", "[^/]*")
                .replace("/#", "(/.*)?")
                .replace("#", ".*");
        return topic.matches(regex) && (!topic.startsWith("$") || pattern.text().startsWith("$"));
    }

    @Property(seed = "1", tries = 150)
    void findsExactlyThePatternsThatMatch(
            @ForAll("patterns") List<TopicPattern> added, @ForAll("patterns") List<TopicPattern> removed) {
        TopicTree<TopicPattern> tree = new TopicTree<>();
        added.forEach(pattern -> tree.put(pattern, pattern));
        removed.forEach(tree::remove);

        for (String topic : TOPICS) {
            List<TopicPattern> found = new ArrayList<>();
            tree.match(TopicName.of(topic), pattern -> found.add(pattern) ? 1 : 0);

            assertThat(found)
                    .as(topic)
                    .containsExactlyInAnyOrderElementsOf(added.stream()
                            .filter(pattern -> !removed.contains(pattern) && matches(pattern, topic))
                            .toList());
        }
    }

    @Property(seed = "2", tries = 600)
    void coveringAndOverlappingNeverMislead(
            @ForAll("pattern") TopicPattern one, @ForAll("pattern") TopicPattern other) {
        List<String> ofOther =
                TOPICS.stream().filter(topic -> matches(other, topic)).toList();

        if (one.covers(other)) {
            assertThat(ofOther).allMatch(topic -> matches(one, topic));
        }
        if (!one.overlaps(other)) {
            assertThat(ofOther).noneMatch(topic -> matches(one, topic));
        }
        assertThat(one.covers(one)).isTrue();
        assertThat(one.overlaps(other)).isEqualTo(other.overlaps(one));
    }

    @ParameterizedTest
    @CsvSource({
        "a/#,a/+/b,true,true",
        "a/+,a/b,true,true",
        "a/b,a/+,false,true",
        "a/+,a/#,false,true",
        "a/#,a,true,true",
        "a/+,a,false,false",
        "a/b,a/c,false,false"
    })
    void knowsTheUsualCases(String one, String other, boolean covers, boolean overlaps) {
        assertThat(new TopicPattern(one).covers(new TopicPattern(other))).isEqualTo(covers);
        assertThat(new TopicPattern(one).overlaps(new TopicPattern(other))).isEqualTo(overlaps);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "a/#/b", "a#", "a/b+", "a\0"})
    void refusesAMalformedPattern(String text) {
        assertThatThrownBy(() -> new TopicPattern(text)).hasMessageContaining("topic pattern");
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "a/+", "#", "a\0"})
    void refusesAMalformedTopic(String text) {
        assertThatThrownBy(() -> TopicName.of(text)).hasMessageContaining("topic");
    }
}
