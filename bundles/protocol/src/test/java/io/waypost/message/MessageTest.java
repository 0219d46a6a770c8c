package io.waypost.message;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.waypost.ErrorCode;
import io.waypost.WaypostException;
import io.waypost.bytes.ByteReader;
import io.waypost.bytes.ByteWriter;
import java.time.Instant;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.EdgeCasesMode;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.constraints.Size;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class MessageTest {

    private static final MessageLimits LIMITS = new MessageLimits(1 << 20, 1024, 32);

    @Provide
    Arbitrary<Map<String, Object>> attributes() {
        return group(3);
    }

    private static Arbitrary<String> text() {
        return Arbitraries.oneOf(
                Arbitraries.strings().ofMaxLength(6), Arbitraries.of("", "a", "é", "😀", "\uFFFD", "x".repeat(200)));
    }

    private static Arbitrary<Map<String, Object>> group(int depth) {
        return Arbitraries.maps(text(), value(depth)).ofMaxSize(4);
    }

    private static Arbitrary<Object> value(int depth) {
        Arbitrary<Object> scalar = Arbitraries.<Object>oneOf(
                        text(),
                        Arbitraries.longs(),
                        Arbitraries.longs().map(Double::longBitsToDouble),
                        Arbitraries.of(true, false))
                .injectNull(0.1);
        return depth == 0
                ? scalar
                : Arbitraries.oneOf(scalar, value(depth - 1).list().ofMaxSize(3), group(depth - 1));
    }

    private static byte[] encode(Message message) {
        ByteWriter out = new ByteWriter();
        message.writeTo(out);
        return out.toArray();
    }

    @Property(seed = "1", tries = 500)
    void survivesTheWire(@ForAll("attributes") Map<String, Object> attributes, @ForAll byte[] body) {
        Message sent = Message.builder()
                .attributes(attributes)
                .body(body)
                .contentType("a/b")
                .correlation("é")
                .build();

        Message received = Message.read(ByteReader.of(encode(sent)), LIMITS);

        assertThat(received.attributes()).isEqualTo(attributes);
        assertThat(received.body()).isEqualTo(body);
        assertThat(received.contentType()).contains("a/b");
        assertThat(received.correlation()).contains("é");
        assertThat(received.replyTo()).isEmpty();
        assertThat(received.toBuilder().build()).isEqualTo(sent);
    }

    @Property(seed = "2", tries = 3000, edgeCases = EdgeCasesMode.NONE)
    void aDamagedMessageIsRefusedOrReadsAsWhatItsBytesSay(
            @ForAll("attributes") Map<String, Object> attributes,
            @ForAll @Size(min = 1, max = 3) List<Integer> damage) {
        byte[] bytes =
                encode(Message.builder().attributes(attributes).replyTo("me").build());
        damage.forEach(
                number -> bytes[Math.floorMod(number, bytes.length)] ^= (byte) (1 << Math.floorMod(number >> 8, 8)));

        Throwable refusal = catchThrowable(() -> LIMITS.check(ByteReader.of(bytes)));

        if (refusal == null) {
            Message read = Message.read(ByteReader.of(bytes), LIMITS);
            assertThat(read.toBuilder().build().toString()).isEqualTo(read.toString());
        } else {
            assertThat(refusal).isInstanceOf(WaypostException.class);
        }
    }

    @Property(seed = "3")
    void varintsRoundTrip(@ForAll int number) {
        int value = number & Integer.MAX_VALUE;
        byte[] bytes = new ByteWriter().writeVarint(value).toArray();

        assertThat(ByteReader.of(bytes).readVarint()).isEqualTo(value);
        assertThat(bytes).hasSize(ByteWriter.varintSize(value));
    }

    @Test
    void hasTheBytesThatTheProtocolPageShows() {
        Message message = Message.builder().attribute("n", 7).text("hi").build();

        assertThat(HexFormat.of().formatHex(encode(message))).isEqualTo("000b016e0300000000000000076869");
    }

    @Test
    void readsEachTypeAndNamesAWrongOne() {
        Message message = Message.of(
                Map.of("count", 7, "raw", new byte[] {1, 2}, "place", Map.of("floor", 2), "tags", List.of("a")));

        assertThat(message.integer("count")).isEqualTo(7);
        assertThat(message.number("count")).isEqualTo(7.0);
        assertThat(message.bytes("raw")).containsExactly(1, 2);
        assertThat(message.group("place").integer("floor")).isEqualTo(2);
        assertThat(message.list("tags", String.class)).containsExactly("a");
        assertThatThrownBy(() -> message.string("count")).hasMessage("Attribute \"count\" is not text.");
        assertThatThrownBy(() -> message.bool("other")).hasMessage("The message has no attribute \"other\".");
    }

    @Test
    void cannotBeChangedThroughWhatItHandsOut() {
        byte[] body = {1};
        Message message =
                Message.builder().attribute("raw", new byte[] {1}).body(body).build();

        body[0] = 2;
        message.body()[0] = 3;
        message.bytes("raw")[0] = 4;
        ((byte[]) message.attributes().get("raw"))[0] = 5;

        assertThat(message.body()).containsExactly(1);
        assertThat(message.bytes("raw")).containsExactly(1);
    }

    @Test
    void refusesWhatItCouldNotCarryFaithfully() {
        assertThatThrownBy(() -> Message.ofText("\uD83D")).hasMessageContaining("surrogate");
        assertThatThrownBy(() -> Message.of("when", Instant.EPOCH)).hasMessageContaining("java.time.Instant");
        assertThatThrownBy(() -> Message.ofBody(new byte[] {-1}).text()).hasMessageContaining("not UTF-8");
    }

    @Test
    void refusesARepeatedName() {
        byte[] twice = {0, 6, 1, 'a', 0, 1, 'a', 0};

        assertThatThrownBy(() -> LIMITS.check(ByteReader.of(twice))).hasMessageContaining("unique");
    }

    @Test
    void takesEachLimitExactlyAndNoMore() {
        MessageLimits limits = new MessageLimits(100, 3, 2);

        limits.check(Message.ofBody(new byte[100]));
        limits.check(Message.of("a", Map.of("b", 1, "c", List.of(1, 2, 3, 4))));

        assertThatThrownBy(() -> limits.check(Message.ofBody(new byte[101]))).hasMessageContaining("maxMessageBytes");
        assertThatThrownBy(() -> limits.check(Message.of("a", Map.of("b", 1, "c", 2, "d", 3))))
                .hasMessageContaining("maxAttributes");
        assertThatThrownBy(() -> limits.check(Message.of("a", List.of(List.of(List.of())))))
                .hasMessageContaining("maxNesting");
    }

    @Test
    void readsAndWritesJson() {
        String json = "{\"a\":[1,2.5,null],\"b\":{\"c\":true},\"d\":9007199254740993}";

        Message message = Message.builder()
                .attributes(MessageJson.readAttributes(json.getBytes(UTF_8)))
                .body(new byte[] {-1})
                .build();

        assertThat(message).hasToString("{\"attributes\":" + json + ",\"bodyBase64\":\"/w==\"}");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "[1]",
                "{\"a\":1} x",
                "{\"a\":1}{}",
                "{\"a\":1,\"a\":2}",
                "{\"a\":99999999999999999999}",
                "{\"a\":1e999}",
                "{\"a\":",
                "{\"a\":[1"
            })
    void refusesJsonThatIsNotExactlyOneSetOfAttributes(String json) {
        assertThatThrownBy(() -> MessageJson.readAttributes(json.getBytes(UTF_8)))
                .isInstanceOfSatisfying(
                        WaypostException.class, e -> assertThat(e.code()).isEqualTo(ErrorCode.INVALID));
    }
}
