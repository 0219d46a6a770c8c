package io.waypost.console.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.waypost.ErrorCode;
import io.waypost.filter.Filter;
import io.waypost.message.Message;
import io.waypost.text.Printable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.eclipse.jetty.util.UrlEncoded;
import org.jspecify.annotations.Nullable;

/** The parameters in a request's URL. */
final class Query {
    private final Map<String, List<String>> values = new HashMap<>();

    /** Fails for one that is not known, since a misspelt filter would otherwise pass everything. */
    Query(@Nullable String encoded, List<String> known) {
        try {
            UrlEncoded.decodeTo(
                    Objects.requireNonNullElse(encoded, ""),
                    (name, value) -> values.computeIfAbsent(name, none -> new ArrayList<>())
                            .add(value),
                    UTF_8);
        } catch (IllegalArgumentException e) {
            throw ErrorCode.INVALID.because("The query is not percent-encoded UTF-8.", e);
        }
        for (String name : values.keySet()) {
            if (!known.contains(name)) {
                throw ErrorCode.INVALID.because("%s is not a parameter here. %s"
                        .formatted(
                                Printable.quote(name),
                                known.isEmpty() ? "There are none." : "There are: " + String.join(", ", known) + "."));
            }
        }
    }

    List<String> all(String name) {
        return values.getOrDefault(name, List.of());
    }

    Optional<String> text(String name) {
        if (all(name).size() > 1) {
            throw ErrorCode.INVALID.because("The parameter %s is given twice.".formatted(name));
        }
        return all(name).stream().findFirst();
    }

    long number(String name, long otherwise) {
        Optional<String> text = text(name);
        if (text.isPresent() && !text.get().matches("\\d{1,18}")) {
            throw ErrorCode.INVALID.because("The parameter %s must be a whole number.".formatted(name));
        }
        return text.map(Long::parseLong).orElse(otherwise);
    }

    static Filter filterOf(Optional<String> where) {
        return where.filter(text -> !text.isBlank()).map(Filter::parse).orElse(Filter.everything());
    }

    /** As an action's request, in which only {@code count} is a number. */
    Message toRequest() {
        Message.Builder request = Message.builder();
        values.keySet()
                .forEach(name -> request.attribute(
                        name,
                        name.equals("count")
                                ? (Object) number(name, 0)
                                : text(name).orElseThrow()));
        return request.build();
    }
}
