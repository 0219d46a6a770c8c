package io.waypost.client.internal.calls;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JavaType;
import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.MapperFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.ObjectWriter;
import com.fasterxml.jackson.databind.SerializationFeature;
import com.fasterxml.jackson.databind.cfg.CoercionAction;
import com.fasterxml.jackson.databind.cfg.CoercionInputShape;
import com.fasterxml.jackson.databind.cfg.MapperConfig;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.jsontype.PolymorphicTypeValidator;
import com.fasterxml.jackson.databind.module.SimpleModule;
import com.fasterxml.jackson.databind.type.LogicalType;
import io.waypost.ErrorCode;
import io.waypost.message.Message;
import io.waypost.text.Printable;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Writes and reads calls. A call is a message with the attributes {@code method} and {@code types}, and its arguments as a
 * JSON array in the body. A callback is a number there. Any thread may call it.
 */
final class CallCodec {

    static final String METHOD = "method";
    static final String TYPES = "types";

    /** No message names a class that is then loaded, whatever annotations ask, and no value changes its kind. */
    private final ObjectMapper mapper = JsonMapper.builder()
            .polymorphicTypeValidator(new NoClassNames())
            .addModule(new SimpleModule().addDeserializer(Class.class, new NoClasses()))
            .disable(MapperFeature.ALLOW_COERCION_OF_SCALARS)
            .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
            .disable(DeserializationFeature.ACCEPT_FLOAT_AS_INT)
            .enable(DeserializationFeature.FAIL_ON_NULL_FOR_PRIMITIVES)
            .enable(DeserializationFeature.FAIL_ON_NUMBERS_FOR_ENUMS)
            .withCoercionConfig(
                    LogicalType.Textual,
                    text -> Stream.of(CoercionInputShape.Integer, CoercionInputShape.Float, CoercionInputShape.Boolean)
                            .forEach(shape -> text.setCoercion(shape, CoercionAction.Fail)))
            .build();

    private final ObjectWriter writer = mapper.writer().without(SerializationFeature.FLUSH_AFTER_WRITE_VALUE);
    private final Map<JavaType, List<Signature>> signatures = new ConcurrentHashMap<>();

    JavaType typeOf(Class<?> type) {
        return mapper.constructType(type);
    }

    List<Signature> signaturesOf(JavaType type) {
        return signatures.computeIfAbsent(type, absent -> Signature.allOf(type, mapper.getTypeFactory()));
    }

    private static final class NoClassNames extends PolymorphicTypeValidator.Base {

        private static final long serialVersionUID = 1L;

        @Override
        public Validity validateSubClassName(MapperConfig<?> config, JavaType base, String name) {
            return Validity.DENIED;
        }
    }

    private static final class NoClasses extends JsonDeserializer<Class<?>> {

        @Override
        public Class<?> deserialize(JsonParser json, DeserializationContext context) throws IOException {
            throw new IOException("a class cannot be an argument");
        }
    }

    /** Each argument is written as its type says, which may ask for a name to tell its kinds apart. */
    Message.Builder write(String method, List<String> typeNames, List<JavaType> types, @Nullable Object[] arguments) {
        ByteArrayOutputStream body = new ByteArrayOutputStream();
        try (JsonGenerator json = mapper.createGenerator(body)) {
            json.writeStartArray();
            for (int i = 0; i < arguments.length; i++) {
                boolean plain =
                        types.get(i).isPrimitive() || arguments[i] instanceof Long || arguments[i] instanceof String;
                (plain ? writer : writer.forType(types.get(i))).writeValue(json, arguments[i]);
            }
            json.writeEndArray();
            json.flush();
            return Message.builder()
                    .contentType("application/json")
                    .attribute(METHOD, method)
                    .attribute(TYPES, typeNames)
                    .body(body.toByteArray());
        } catch (IOException e) {
            throw ErrorCode.INVALID.because(
                    "Cannot write the arguments of %s as JSON: %s".formatted(Printable.quote(method), e.getMessage()),
                    e);
        }
    }

    /**
     * Builds the arguments as that method's types, and as nothing else.
     *
     * @param callbacks makes what stands for the callback of that type and number
     * @throws IOException if they do not fit
     */
    @Nullable
    Object[] read(Message call, Signature signature, BiFunction<JavaType, Long, Object> callbacks) throws IOException {
        @Nullable Object[] arguments = new Object[signature.parameters().size()];
        try (JsonParser json = mapper.createParser(call.bodySize() == 0 ? "[]".getBytes(UTF_8) : call.body())) {
            if (json.nextToken() != JsonToken.START_ARRAY) {
                throw new IOException("the body is not a JSON array");
            }
            int count = 0;
            for (; json.nextToken() != JsonToken.END_ARRAY && count < arguments.length; count++) {
                JavaType type = signature.parameters().get(count);
                arguments[count] =
                        json.currentToken() == JsonToken.VALUE_NUMBER_INT && Signature.isCallback(type.getRawClass())
                                ? callbacks.apply(type, json.getLongValue())
                                : mapper.readValue(json, type);
            }
            if (count < arguments.length || !json.hasToken(JsonToken.END_ARRAY) || json.nextToken() != null) {
                throw new IOException("it takes %d arguments".formatted(arguments.length));
            }
        }
        return arguments;
    }
}
