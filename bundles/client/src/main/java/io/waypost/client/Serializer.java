package io.waypost.client;

import io.waypost.WaypostException;
import io.waypost.client.internal.JsonSerializer;
import io.waypost.message.Message;
import java.util.function.Function;
import org.osgi.annotation.versioning.ConsumerType;

/** Converts between values and messages. Any thread may call it. */
@ConsumerType
public interface Serializer<T> {

    Message write(T value);

    /** Fails with a {@link WaypostException} for a body that is not of this type. */
    T read(Message message);

    static Serializer<byte[]> bytes() {
        return of(Message::ofBody, Message::body);
    }

    /** UTF-8. */
    static Serializer<String> text() {
        return of(
                text -> Message.builder()
                        .contentType("text/plain; charset=utf-8")
                        .text(text)
                        .build(),
                Message::text);
    }

    /** Records, beans, maps and lists, by Jackson. Unknown fields are ignored, and a body never chooses its own class. */
    static <T> Serializer<T> json(Class<T> type) {
        return new JsonSerializer<>(type);
    }

    static <T> Serializer<T> of(Function<T, Message> writer, Function<Message, T> reader) {
        return new Serializer<>() {
            @Override
            public Message write(T value) {
                return writer.apply(value);
            }

            @Override
            public T read(Message message) {
                return reader.apply(message);
            }
        };
    }
}
