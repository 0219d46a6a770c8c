package io.waypost.filter;

import io.waypost.bytes.ByteReader;
import io.waypost.bytes.ByteWriter;
import io.waypost.message.Envelope;
import io.waypost.message.JsonBody;
import io.waypost.message.Value;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/**
 * A message as filters read it: where it lies, and with its body parsed only when a field of that is first asked for. It
 * is pointed anew at each message, and is for one thread at a time.
 */
public final class Content {

    /** A client keeps no larger buffer between its messages. */
    private static final int KEPT_BYTES = 4096;

    private final ByteReader message = new ByteReader();

    private final FieldTable attributes = new FieldTable();
    private final FieldTable members = new FieldTable();
    private final Value body = new Value();
    private ByteWriter json = new ByteWriter(0);
    private int attributesFrom;
    private boolean attributesRead;
    private boolean membersRead;
    private boolean bodyRead;
    private boolean isJson;
    private boolean untyped;

    /** Takes a message that has been checked. */
    public Content pointAt(byte[] bytes, int from, int to) {
        untyped = (Envelope.flagsAt(message, bytes, from) & Envelope.UNTYPED) != 0;
        message.wrap(bytes, from, to).skipSized();
        attributesFrom = message.skipSized();
        attributesRead = false;
        membersRead = false;
        bodyRead = false;
        return this;
    }

    /** The bytes of the attributes and body. */
    public int size() {
        return message.limit() - attributesFrom;
    }

    /** Returns null if the field is missing. The value holds until the next call. */
    public @Nullable Value find(Field field) {
        if (field.source() != Field.Source.BODY) {
            return table(field.source()).find(field);
        }
        if (!bodyRead) {
            bodyRead = true;
            body.pointAtBody(message.array(), message.position(), message.limit());
        }
        return body;
    }

    /** Shows the {@link Field#pathHash} of each attribute, or of each member of the body. */
    public void pathHashes(Field.Source source, IntConsumer each) {
        table(source).pathHashes(each);
    }

    boolean hasJsonBody() {
        table(Field.Source.JSON);
        return isJson;
    }

    private FieldTable table(Field.Source source) {
        if (source == Field.Source.ATTRIBUTES) {
            if (!attributesRead) {
                attributesRead = true;
                attributes.read(message.array(), attributesFrom, message.position(), untyped);
            }
            return attributes;
        }
        if (!membersRead) {
            membersRead = true;
            isJson = JsonBody.encode(message.array(), message.position(), message.limit(), json.clear());
            members.read(json.array(), 0, isJson ? json.size() : 0, false);
        }
        return members;
    }

    /** Lets go of the message, and of whatever a large one made this grow to. */
    public void release() {
        message.release();
        attributes.release();
        if (bodyRead) {
            body.release();
        }
        if (membersRead) {
            members.release();
            if (json.array().length > KEPT_BYTES) {
                json = new ByteWriter(0);
            }
        }
    }
}
