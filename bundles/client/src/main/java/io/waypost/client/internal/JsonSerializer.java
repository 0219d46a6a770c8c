package io.waypost.client.internal;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.json.JsonMapper;
import io.waypost.ErrorCode;
import io.waypost.WaypostException;
import io.waypost.client.Serializer;
import io.waypost.message.Message;
import io.waypost.text.Printable;
import java.io.IOException;
import java.util.Optional;

/** JSON bodies of one type. Each has its own mapper, whose cache would otherwise pin the classes of updated bundles. */
public final class JsonSerializer<T> implements Serializer<T> {

    private final Class<T> type;
    private final ObjectMapper mapper = JsonMapper.builder()
            .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
            .disable(DeserializationFeature.ACCEPT_FLOAT_AS_INT)
            .enable(DeserializationFeature.FAIL_ON_NULL_FOR_PRIMITIVES)
            .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
            .build();

    public JsonSerializer(Class<T> type) {
        this.type = type;
    }

    @Override
    public Message write(T value) {
        try {
            return Message.builder()
                    .contentType("application/json")
                    .body(mapper.writeValueAsBytes(value))
                    .build();
        } catch (IOException e) {
            throw ErrorCode.INVALID.because(
                    "Cannot write a %s as JSON: %s".formatted(type.getName(), e.getMessage()), e);
        }
    }

    @Override
    public T read(Message message) {
        try {
            return Optional.ofNullable(mapper.readValue(message.body(), type))
                    .orElseThrow(() -> new IOException("It is null."));
        } catch (IOException e) {
            throw ErrorCode.INVALID.because("The body is not the JSON of a %s. %s"
                    .formatted(type.getName(), Printable.escape(WaypostException.describe(e))));
        }
    }
}
