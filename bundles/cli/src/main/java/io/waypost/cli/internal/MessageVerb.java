package io.waypost.cli.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.waypost.ErrorCode;
import io.waypost.cli.Verb;
import io.waypost.message.Message;
import io.waypost.message.MessageJson;
import io.waypost.text.Printable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** A verb whose first parameter is followed by the body and attributes of a message. */
abstract class MessageVerb implements Verb {

    private static final Pattern NUMBER_OR_BOOLEAN =
            Pattern.compile("true|false|-?(0|[1-9]\\d*)(\\.\\d+)?([eE][+-]?\\d+)?");

    @Parameters(index = "1", arity = "0..1", paramLabel = "BODY", description = "Text; empty if left out.")
    private @Nullable String body;

    @Option(
            names = {"-a", "--attribute"},
            paramLabel = "NAME=VALUE",
            description = "A JSON number or boolean, or else text.")
    private List<String> attributes = new ArrayList<>();

    boolean hasBody() {
        return body != null;
    }

    Message toMessage() {
        return Message.builder()
                .attributes(parse(attributes))
                .text(body == null ? "" : body)
                .build();
    }

    /** With more attributes, from a JSON object. */
    Message toMessage(String event) {
        return toMessage().toBuilder()
                .attributes(MessageJson.readAttributes(event.getBytes(UTF_8)))
                .build();
    }

    static Map<String, @Nullable Object> parse(List<String> attributes) {
        Map<String, @Nullable Object> parsed = new HashMap<>();
        for (String attribute : attributes) {
            int equals = attribute.indexOf('=');
            if (equals < 1) {
                throw ErrorCode.INVALID.because("%s is not NAME=VALUE.".formatted(Printable.quote(attribute)));
            }
            String name = attribute.substring(0, equals);
            if (parsed.put(name, parseValue(attribute.substring(equals + 1))) != null) {
                throw ErrorCode.INVALID.because("The attribute %s is given twice.".formatted(Printable.quote(name)));
            }
        }
        return parsed;
    }

    private static @Nullable Object parseValue(String text) {
        return NUMBER_OR_BOOLEAN.matcher(text).matches()
                ? MessageJson.readAttributes(("{\"value\":" + text + "}").getBytes(UTF_8))
                        .get("value")
                : text;
    }
}
