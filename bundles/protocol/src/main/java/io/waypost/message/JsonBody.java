package io.waypost.message;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import io.waypost.bytes.ByteWriter;
import java.io.IOException;

/** Turns a body that is a JSON object into the encoding of a group, so that filters read it as they read attributes. */
public final class JsonBody {

    /** Jackson's table of names is off: it would be shared by all publishers, and keep whatever they send. */
    private static final JsonFactory JSON = JsonFactory.builder()
            .disable(JsonFactory.Feature.CANONICALIZE_FIELD_NAMES)
            .streamReadConstraints(StreamReadConstraints.builder()
                    .maxNestingDepth(MessageLimits.DEEPEST_NESTING)
                    .maxNameLength(Integer.MAX_VALUE)
                    .maxStringLength(Integer.MAX_VALUE)
                    .build())
            .build();

    private JsonBody() {}

    /** Returns false, and leaves rubbish, if the body is no JSON object. Names keep their order and their repeats. */
    public static boolean encode(byte[] body, int from, int to, ByteWriter out) {
        if (!endsWithBrace(body, from, to)) {
            return false;
        }
        try (JsonParser json = JSON.createParser(body, from, to - from)) {
            if (json.nextToken() != JsonToken.START_OBJECT) {
                return false;
            }
            writeMembers(json, out);
            return json.nextToken() == null;
        } catch (IOException e) {
            return false;
        }
    }

    /** An exception from the parser costs as much as fifty messages, so most other bodies are told without it. */
    private static boolean endsWithBrace(byte[] body, int from, int to) {
        int last = to - 1;
        while (last > from && Character.isWhitespace(body[last] & 0xFF)) {
            last--;
        }
        return last > from && body[last] == '}';
    }

    private static void writeMembers(JsonParser json, ByteWriter out) throws IOException {
        for (String name = json.nextFieldName(); name != null; name = json.nextFieldName()) {
            json.nextToken();
            writeValue(json, out.writeSized(name.getBytes(UTF_8)));
        }
    }

    private static void writeValue(JsonParser json, ByteWriter out) throws IOException {
        switch (json.currentToken()) {
            case START_OBJECT -> {
                int start = AttributeCodec.beginNested(out, AttributeCodec.GROUP);
                writeMembers(json, out);
                AttributeCodec.endNested(out, start);
            }
            case START_ARRAY -> {
                int start = AttributeCodec.beginNested(out, AttributeCodec.LIST);
                while (json.nextToken() != JsonToken.END_ARRAY) {
                    writeValue(json, out);
                }
                AttributeCodec.endNested(out, start);
            }
            case VALUE_STRING ->
                out.writeByte(AttributeCodec.TEXT).writeSized(json.getText().getBytes(UTF_8));
            case VALUE_NUMBER_INT, VALUE_NUMBER_FLOAT -> Value.encode(out, readNumber(json));
            case VALUE_TRUE, VALUE_FALSE -> Value.encode(out, json.getBooleanValue());
            default -> Value.encode(out, null);
        }
    }

    private static Number readNumber(JsonParser json) throws IOException {
        if (json.hasToken(JsonToken.VALUE_NUMBER_INT) && json.getNumberType() != JsonParser.NumberType.BIG_INTEGER) {
            return json.getLongValue();
        }
        return json.getDoubleValue();
    }
}
