package io.waypost.queue.internal;

import io.waypost.ErrorCode;
import io.waypost.WaypostException;
import io.waypost.broker.FilterEngine;
import io.waypost.bytes.ByteWriter;
import io.waypost.filter.Content;
import io.waypost.filter.Filter;
import io.waypost.filter.Operator;
import io.waypost.queue.internal.engine.Selector;
import io.waypost.text.Utf8;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Compiles the filters of consumers and bindings, with the filter engine of the moment. Any thread may call it. */
final class Selectors {

    /** Each may pass over a whole message, on the thread that all queues share. */
    private static final int MOST_SEARCHES = 16;

    private volatile @Nullable FilterEngine engine;
    private volatile int maxFilterBytes;

    void use(@Nullable FilterEngine next) {
        engine = next;
    }

    @Nullable
    FilterEngine engine() {
        return engine;
    }

    void setMaxFilterBytes(int bytes) {
        maxFilterBytes = bytes;
    }

    static WaypostException absence(ErrorCode code) {
        return code.because("Filters need the feature waypost-siena-filters, which is not running on this hub.");
    }

    /** The text that a binding is stored under, which is blank for none. */
    String textToStore(String given) {
        if (given.isBlank()) {
            return "";
        }
        String text = parse(given).toString();
        // The usual form may nest deeper than what was given, and every start has to read it.
        Filter.parse(text);
        return text;
    }

    private Filter parse(String text) {
        int bytes = Utf8.encode(text).length;
        if (bytes > maxFilterBytes) {
            throw ErrorCode.LIMIT.because(
                    "A filter of %d bytes is over the limit of %d (maxFilterBytes).".formatted(bytes, maxFilterBytes));
        }
        requireEngine();
        return Filter.parse(text);
    }

    private FilterEngine requireEngine() {
        return Optional.ofNullable(engine).orElseThrow(() -> absence(ErrorCode.CONFIGURATION));
    }

    /** Takes a filter's text, which is blank for none. What it returns is for one thread at a time. */
    Selector compile(String text) {
        if (text.isBlank()) {
            return Selector.EVERYTHING;
        }
        Filter filter = parse(text);
        if (filter.constraints()
                        .filter(each -> each.operator() == Operator.CONTAINS || each.operator() == Operator.HAS)
                        .count()
                > MOST_SEARCHES) {
            throw ErrorCode.LIMIT.because(
                    "A filter on a queue may use \"contains\" and \"has\" %d times.".formatted(MOST_SEARCHES));
        }
        Predicate<Content> test = requireEngine().test(filter);
        Content content = new Content();
        return new Selector(filter.toString(), message -> {
            ByteWriter encoded = new ByteWriter(message.size() + 2 * Integer.BYTES);
            message.writeTo(encoded);
            boolean matches = test.test(content.pointAt(encoded.array(), 0, encoded.size()));
            content.release();
            return matches;
        });
    }
}
