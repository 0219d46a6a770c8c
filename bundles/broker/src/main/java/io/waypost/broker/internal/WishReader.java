package io.waypost.broker.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.waypost.ErrorCode;
import io.waypost.bytes.ByteReader;
import io.waypost.dispatcher.Request;
import io.waypost.dispatcher.Session;
import io.waypost.dispatcher.access.Operation;
import io.waypost.dispatcher.access.Permissions;
import io.waypost.filter.Field;
import io.waypost.filter.Filter;
import io.waypost.filter.Sequence;
import io.waypost.text.Utf8;
import io.waypost.topic.TopicName;
import io.waypost.topic.TopicPattern;
import io.waypost.wire.Frames;
import java.time.Duration;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.IntConsumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Reads the subscriptions of one SUBSCRIBE, and compiles their filters. It stops as soon as they outweigh the budget.
 *
 * <pre>
 * subscription = id:varint  pattern:text  [ filter:text | sequence ]        as the request's flags say
 * sequence     = count:varint { filter:text }  windowMillis:i64  key:text
 * </pre>
 */
final class WishReader {

    private final Request request;
    private final ByteReader frame;
    private final int flags;
    private final Registry registry;
    private final Engines engines;

    /** How much filter text the current subscription has had. */
    private int filterBytes;

    WishReader(Request request, ByteReader frame, int flags, Registry registry) {
        this.request = request;
        this.frame = frame;
        this.flags = flags;
        this.registry = registry;
        this.engines = registry.engines;
    }

    Collection<Wish> read() {
        int count = frame.readVarint();
        registry.checkCount(count);
        Map<Integer, Wish> wishes = new LinkedHashMap<>();
        long weight = 0;
        for (int left = count; left > 0; left--) {
            int id = frame.readVarint();
            Wish wish = new Wish(id, readPattern(), readCondition(id));
            wishes.put(id, wish);
            weight += wish.weight();
            registry.checkRoom(weight);
        }
        return wishes.values();
    }

    private TopicPattern readPattern() {
        TopicPattern pattern = new TopicPattern(
                readText("A topic pattern", length -> TopicName.checkLength(length, request.maxTopicBytes())));
        if (pattern.text().startsWith("$")) {
            throw Publishing.reserved(pattern.text());
        }
        if (request.session().permissions().reach(Operation.SUBSCRIBE, pattern) == Permissions.Reach.NONE) {
            throw Operation.SUBSCRIBE.denial(request.session().principal(), pattern.text());
        }
        return pattern;
    }

    private String readText(String what, IntConsumer lengthCheck) {
        int from = frame.skipSized();
        lengthCheck.accept(frame.position() - from);
        if (!Utf8.isValid(frame.array(), from, frame.position())) {
            throw ErrorCode.INVALID.because(what + " is not UTF-8.");
        }
        return new String(frame.array(), from, frame.position() - from, UTF_8);
    }

    private String readFilterText() {
        return readText("A filter", length -> {
            filterBytes += length;
            engines.checkLength(filterBytes);
        });
    }

    private @Nullable Condition readCondition(int id) {
        filterBytes = 0;
        if ((flags & Frames.SEQUENCE) != 0) {
            return readSequence(id);
        }
        if ((flags & Frames.FILTERED) == 0) {
            return null;
        }
        String text = readFilterText();
        Filter filter = Filter.parse(text);
        return filter.equals(Filter.everything()) ? null : Condition.of(engines.require(), filter, text);
    }

    private Condition readSequence(int id) {
        int count = frame.readVarint();
        Sequence.checkSteps(count);
        List<String> steps = Stream.generate(this::readFilterText).limit(count).toList();
        long millis = frame.readLong();
        String key = readFilterText();
        Sequence sequence = new Sequence(
                steps.stream().map(Filter::parse).toList(),
                millis == 0 ? Optional.empty() : Optional.of(Duration.ofMillis(millis)),
                key.isEmpty() ? Optional.empty() : Optional.of(Field.parse(key)));
        Session session = request.session();
        return Condition.of(
                engines.require(),
                sequence,
                steps,
                (dropped, reason) -> Sequences.tellLoss(session, id, dropped, reason));
    }
}
