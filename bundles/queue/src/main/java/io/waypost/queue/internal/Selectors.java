package io.waypost.queue.internal;

import io.waypost.ErrorCode;
import io.waypost.WaypostException;
import io.waypost.broker.FilterEngine;
import io.waypost.bytes.ByteWriter;
import io.waypost.filter.Content;
import io.waypost.filter.Filter;
import io.waypost.queue.internal.engine.Selector;
import io.waypost.text.Utf8;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Compiles the filters of consumers and bindings, with the filter engine of the moment. Any thread may call it. */
final class Selectors {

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

    /** Takes a filter's text, which is blank for none. What it returns is for one thread at a time. */
    Selector compile(String text) {
        if (text.isBlank()) {
            return Selector.EVERYTHING;
        }
        int bytes = Utf8.encode(text).length;
        if (bytes > maxFilterBytes) {
            throw ErrorCode.LIMIT.because(
                    "A filter of %d bytes is over the limit of %d (maxFilterBytes).".formatted(bytes, maxFilterBytes));
        }
        FilterEngine current = engine;
        if (current == null) {
            throw absence(ErrorCode.CONFIGURATION);
        }
        Filter filter = Filter.parse(text);
        Predicate<Content> test = current.test(filter);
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
