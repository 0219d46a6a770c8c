package io.waypost.message;

import io.waypost.ErrorCode;
import java.time.DateTimeException;
import java.time.Instant;
import java.util.Base64;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The fields of a JSON object that holds a message, as {@link MessageJson#writeObject} writes one. Each failure names its field. */
public record JsonFields(Map<String, @Nullable Object> fields) {

    /** Those that {@link #message} reads. */
    public static final List<String> OF_MESSAGE =
            List.of("attributes", "body", "bodyBase64", "contentType", "correlation", "replyTo");

    public static JsonFields read(byte[] text) {
        return new JsonFields(MessageJson.readAttributes(text));
    }

    /** One that is not among those, if there is any. */
    public Optional<String> fieldBeyond(Collection<String> known) {
        return fields.keySet().stream().filter(name -> !known.contains(name)).findFirst();
    }

    public Message message() {
        if (fields.containsKey("body") && fields.containsKey("bodyBase64")) {
            throw ErrorCode.INVALID.because("It has both \"body\" and \"bodyBase64\".");
        }
        Message.Builder message = group("attributes").orElse(Message.EMPTY).toBuilder();
        text("contentType").ifPresent(message::contentType);
        text("correlation").ifPresent(message::correlation);
        text("replyTo").ifPresent(message::replyTo);
        text("body").ifPresent(message::text);
        bytes("bodyBase64").ifPresent(message::body);
        return message.build();
    }

    private <T> Optional<T> field(String name, Class<T> type, String kind) {
        Object value = fields.get(name);
        if (value != null && !type.isInstance(value)) {
            throw ErrorCode.INVALID.because("\"%s\" must be %s.".formatted(name, kind));
        }
        return Optional.ofNullable(type.cast(value));
    }

    public String required(String name) {
        return text(name).orElseThrow(() -> ErrorCode.INVALID.because("\"%s\" is missing.".formatted(name)));
    }

    public Optional<String> text(String name) {
        return field(name, String.class, "text");
    }

    public Optional<Long> integer(String name) {
        return field(name, Long.class, "a whole number");
    }

    public boolean isTrue(String name) {
        return field(name, Boolean.class, "true or false").orElse(false);
    }

    public Optional<Message> group(String name) {
        return field(name, Map.class, "an object")
                .map(group -> Message.of(name, group).group(name));
    }

    public Optional<byte[]> bytes(String name) {
        try {
            return text(name).map(Base64.getDecoder()::decode);
        } catch (IllegalArgumentException e) {
            throw ErrorCode.INVALID.because("\"%s\" is not Base64.".formatted(name), e);
        }
    }

    /** In milliseconds since 1970. */
    public Optional<Long> time(String name) {
        try {
            return text(name).map(text -> Instant.parse(text).toEpochMilli());
        } catch (DateTimeException | ArithmeticException e) {
            throw ErrorCode.INVALID.because("\"%s\" is not a time such as 2030-01-31T12:00:00Z.".formatted(name), e);
        }
    }
}
