package io.waypost.wire;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.waypost.bytes.ByteWriter;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.IntFunction;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FrameSplitterTest {

    private static final class Collector implements FrameSplitter.Sink {

        final List<byte[]> frames = new ArrayList<>();

        @Override
        public int longestFrame() {
            return 1 << 20;
        }

        @Override
        public void frame(byte[] bytes, int from, int to, boolean owned) {
            frames.add(owned ? bytes : Arrays.copyOfRange(bytes, from, to));
        }
    }

    @Provide
    Arbitrary<List<byte[]>> frames() {
        return Arbitraries.bytes()
                .array(byte[].class)
                .ofMaxSize(40)
                .map(payload -> Frames.frame(Frames.PUBLISH, out -> out.write(payload)))
                .list()
                .ofMinSize(1)
                .ofMaxSize(5);
    }

    /** Feeds through one reused buffer, as a transport does. */
    private static List<byte[]> split(List<byte[]> frames, IntFunction<Integer> pieceAt) {
        ByteWriter stream = new ByteWriter();
        frames.forEach(stream::write);
        Collector collector = new Collector();
        FrameSplitter splitter = new FrameSplitter(collector);
        byte[] buffer = new byte[stream.size() + 3];
        int at = 0;
        while (at < stream.size()) {
            int length = Math.min(stream.size() - at, pieceAt.apply(at));
            System.arraycopy(stream.array(), at, buffer, 3, length);
            splitter.feed(buffer, 3, 3 + length);
            Arrays.fill(buffer, 0, 3 + length, (byte) -1);
            at += length;
        }
        assertThat(splitter.partialSize()).isZero();
        return collector.frames;
    }

    @Property(seed = "1", tries = 100)
    void givesTheSameFramesWhereverTheStreamIsCut(@ForAll("frames") List<byte[]> frames) {
        int total = frames.stream().mapToInt(frame -> frame.length).sum();

        for (int size = 1; size <= total; size++) {
            int cut = size;
            assertThat(split(frames, at -> at == 0 ? cut : total)).containsExactlyElementsOf(frames);
            assertThat(split(frames, at -> cut)).containsExactlyElementsOf(frames);
        }
    }

    @Test
    void assemblesAFrameThatOutgrowsItsFirstArray() {
        Random random = new Random(1);
        byte[] payload = new byte[700_000];
        random.nextBytes(payload);
        List<byte[]> frames = List.of(Frames.frame(1, out -> out.write(payload)), Frames.heartbeat(5));

        assertThat(split(frames, at -> 1 + random.nextInt(20_000))).containsExactlyElementsOf(frames);
    }

    @ParameterizedTest
    @ValueSource(ints = {(1 << 20) + 1, Integer.MAX_VALUE, -1})
    void refusesAnOversizedFrameByItsLengthAlone(int length) {
        byte[] header = new ByteWriter().writeInt(length).toArray();

        assertThatThrownBy(() -> new FrameSplitter(new Collector()).feed(header, 0, 4))
                .hasMessageContaining("over the limit of 1048576");
    }
}
