package io.waypost.console.internal;

import com.fasterxml.jackson.core.JsonGenerator;
import io.waypost.message.Message;
import io.waypost.message.MessageJson;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.LinkedHashMap;
import java.util.Map;

/** Writes messages as JSON, with no more of a body than its reader has asked for. */
record Preview(long bodyBytes) {
    private static final int CONTINUATION_MASK = 0xc0;
    private static final int CONTINUATION = 0x80;

    static Preview of(Query query) {
        return new Preview(query.number("bodyBytes", Long.MAX_VALUE));
    }

    /** A body that is cut has its whole size beside it. */
    void write(JsonGenerator json, Message message, Map<String, Object> fields) throws IOException {
        if (message.bodySize() <= bodyBytes) {
            MessageJson.writeObject(json, message, fields);
            return;
        }
        ByteBuffer body = message.bodyBuffer();
        int end = (int) bodyBytes;
        // Text that ended within a character would be text no longer.
        while (end > 0 && bodyBytes - end < 3 && (body.get(end) & CONTINUATION_MASK) == CONTINUATION) {
            end--;
        }
        byte[] start = new byte[end];
        body.get(start);

        Map<String, Object> more = new LinkedHashMap<>(fields);
        more.put("bodySize", message.bodySize());
        MessageJson.writeObject(json, message.withBody(start), more);
    }
}
