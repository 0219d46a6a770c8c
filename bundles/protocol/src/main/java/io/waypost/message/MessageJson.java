package io.waypost.message;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.core.json.JsonWriteFeature;
import io.waypost.ErrorCode;
import io.waypost.WaypostException;
import io.waypost.text.Printable;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The text form of messages. Bytes are written as Base64 text, and NaN and the infinities as their names. */
public final class MessageJson {

    private static final JsonFactory JSON = JsonFactory.builder()
            .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
            .enable(JsonWriteFeature.COMBINE_UNICODE_SURROGATES_IN_UTF8)
            .streamReadConstraints(StreamReadConstraints.builder()
                    .maxNestingDepth(MessageLimits.DEEPEST_NESTING + 2)
                    .maxStringLength(Integer.MAX_VALUE)
                    .build())
            .build();

    /** Jackson ends some messages with advice for programmers. */
    private static final Pattern ADVICE =
            Pattern.compile("(: enable `| \\(not recognized as one| \\(start marker at| \\(consider enabling).*");

    private MessageJson() {}

    /** Makes a generator that puts nothing between top-level values. */
    public static JsonGenerator generator(OutputStream out) throws IOException {
        return JSON.createGenerator(out).setRootValueSeparator(null);
    }

    /** Anything that an attribute can hold, on one line. */
    public static String valueToText(@Nullable Object value) {
        ByteArrayOutputStream text = new ByteArrayOutputStream();
        try (JsonGenerator json = generator(text)) {
            writeValue(json, value);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return text.toString(UTF_8);
    }

    /** Writes the message as an object, in which those fields come first. */
    public static void writeObject(JsonGenerator json, Message message, Map<String, Object> fields) throws IOException {
        json.writeStartObject();
        for (Map.Entry<String, Object> field : fields.entrySet()) {
            json.writeFieldName(field.getKey());
            writeValue(json, field.getValue());
        }
        writeFields(json, message);
        json.writeEndObject();
    }

    private static void writeFields(JsonGenerator json, Message message) throws IOException {
        if (message.stamp().isPresent()) {
            Stamp stamp = message.stamp().get();
            json.writeObjectFieldStart("sender");
            json.writeStringField("hub", stamp.sender().hub());
            json.writeStringField("user", stamp.sender().user());
            json.writeStringField("name", stamp.sender().name());
            json.writeStringField("address", stamp.sender().address());
            json.writeEndObject();
            json.writeStringField("time", stamp.time().toString());
        }
        writeIfPresent(json, "contentType", message.contentType());
        writeIfPresent(json, "correlation", message.correlation());
        writeIfPresent(json, "replyTo", message.replyTo());
        json.writeFieldName("attributes");
        writeValue(json, message.attributes());
        if (message.hasTextBody()) {
            json.writeStringField("body", message.text());
        } else {
            json.writeBinaryField("bodyBase64", message.body());
        }
    }

    private static void writeIfPresent(JsonGenerator json, String name, Optional<String> value) throws IOException {
        if (value.isPresent()) {
            json.writeStringField(name, value.get());
        }
    }

    /** Writes anything that an attribute can hold. */
    public static void writeValue(JsonGenerator json, @Nullable Object value) throws IOException {
        if (value instanceof Map<?, ?> group) {
            json.writeStartObject();
            for (Map.Entry<?, ?> entry : group.entrySet()) {
                json.writeFieldName(String.valueOf(entry.getKey()));
                writeValue(json, entry.getValue());
            }
            json.writeEndObject();
        } else if (value instanceof Collection<?> list) {
            json.writeStartArray();
            for (Object element : list) {
                writeValue(json, element);
            }
            json.writeEndArray();
        } else {
            json.writeObject(value);
        }
    }

    static String toText(Message message) {
        StringWriter text = new StringWriter();
        try (JsonGenerator json = JSON.createGenerator(text)) {
            writeObject(json, message, Map.of());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return text.toString();
    }

    /** Reads one JSON object as attributes. A number that would not survive as a long or double is refused. */
    public static Map<String, @Nullable Object> readAttributes(byte[] text) {
        try (JsonParser json = JSON.createParser(text)) {
            if (json.nextToken() != JsonToken.START_OBJECT) {
                throw ErrorCode.INVALID.because("Expected a JSON object, such as {\"celsius\": 31.5}.");
            }
            Map<String, @Nullable Object> attributes = readGroup(json);
            if (json.nextToken() != null) {
                throw ErrorCode.INVALID.because("There is more after the JSON object.");
            }
            return attributes;
        } catch (JsonProcessingException e) {
            throw ErrorCode.INVALID.because(
                    "Bad JSON: %s."
                            .formatted(Printable.escape(
                                    ADVICE.matcher(e.getOriginalMessage()).replaceFirst(""))),
                    e);
        } catch (IOException e) {
            throw ErrorCode.INVALID.because("Bad JSON: %s.".formatted(WaypostException.describe(e)), e);
        }
    }

    private static Map<String, @Nullable Object> readGroup(JsonParser json) throws IOException {
        Map<String, @Nullable Object> group = new LinkedHashMap<>();
        while (json.nextToken() != JsonToken.END_OBJECT) {
            String name = json.currentName();
            json.nextToken();
            group.put(name, readValue(json));
        }
        return group;
    }

    private static @Nullable Object readValue(JsonParser json) throws IOException {
        return switch (json.currentToken()) {
            case START_OBJECT -> readGroup(json);
            case START_ARRAY -> readList(json);
            case VALUE_NUMBER_INT -> json.getLongValue();
            case VALUE_NUMBER_FLOAT -> readDouble(json);
            case VALUE_TRUE, VALUE_FALSE -> json.getBooleanValue();
            case VALUE_STRING -> json.getText();
            default -> null;
        };
    }

    private static List<@Nullable Object> readList(JsonParser json) throws IOException {
        List<@Nullable Object> list = new ArrayList<>();
        while (json.nextToken() != JsonToken.END_ARRAY) {
            list.add(readValue(json));
        }
        return list;
    }

    private static double readDouble(JsonParser json) throws IOException {
        double value = json.getDoubleValue();
        if (Double.isInfinite(value)) {
            throw ErrorCode.INVALID.because("%s is too large for a double.".formatted(json.getText()));
        }
        return value;
    }
}
