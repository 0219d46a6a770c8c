package io.waypost.client.internal;

import io.waypost.bytes.ByteWriter;
import io.waypost.filter.Field;
import io.waypost.filter.Filter;
import io.waypost.filter.Sequence;
import io.waypost.topic.TopicPattern;
import io.waypost.wire.Frames;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** What a subscription asks the hub for. {@code filter} is all that it takes notice of, also for a sequence. */
record Wanted(TopicPattern pattern, Filter filter, @Nullable Sequence sequence) {

    /** The flag of SUBSCRIBE that tells its layout. */
    int layout() {
        return sequence != null ? Frames.SEQUENCE : Frames.FILTERED;
    }

    boolean needsEngine() {
        return sequence != null || !filter.equals(Filter.everything());
    }

    void writeTo(ByteWriter out) {
        out.writeText(pattern.text());
        if (sequence == null) {
            out.writeText(needsEngine() ? filter.toString() : "");
            return;
        }
        out.writeVarint(sequence.steps().size());
        sequence.steps().forEach(step -> out.writeText(step.toString()));
        out.writeLong(sequence.window().map(Duration::toMillis).orElse(0L));
        out.writeText(sequence.key().map(Field::toString).orElse(""));
    }
}
