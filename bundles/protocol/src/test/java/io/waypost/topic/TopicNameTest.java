package io.waypost.topic;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import java.util.List;
import org.junit.jupiter.api.Test;

class TopicNameTest {

    /** Long topics are checked a word at a time, so each byte is tried at each place of several lengths. */
    @Test
    void refusesExactlyTheWildcardsNulAndStrayBytesWhereverTheyStand() {
        for (int length : List.of(1, 7, 8, 9, 16, 21)) {
            for (int place = 0; place < length; place++) {
                for (int value = 0; value < 256; value++) {
                    byte[] bytes = ("#" + "a".repeat(length) + "#").getBytes(UTF_8);
                    bytes[1 + place] = (byte) value;

                    Throwable refusal = catchThrowable(() -> new TopicName().pointAt(bytes, 1, 1 + length));

                    assertThat(refusal != null)
                            .as("%d at %d of %d", value, place, length)
                            .isEqualTo(value == 0 || value == '+' || value == '#' || value > 127);
                }
            }
        }
    }
}
