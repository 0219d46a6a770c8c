package io.waypost.cli.internal;

import io.waypost.ErrorCode;
import io.waypost.bytes.ByteReader;
import io.waypost.bytes.ByteWriter;
import io.waypost.message.Message;
import io.waypost.message.MessageJson;
import io.waypost.message.MessageLimits;
import io.waypost.message.Sender;
import io.waypost.queued.DeadLetter;
import io.waypost.queued.Entry;
import io.waypost.text.Printable;
import io.waypost.text.Utf8;
import java.time.DateTimeException;
import java.time.Instant;
import java.util.Base64;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** An entry as a line of JSON. Where JSON would lose an attribute's type, {@code headBase64} has the exact form too. */
final class EntryJson {

    private static final String HEAD = "headBase64";
    private static final Set<String> FIELDS = Set.of(
            "topic",
            "due",
            "expires",
            "deadLetter",
            HEAD,
            "sender",
            "time",
            "contentType",
            "correlation",
            "replyTo",
            "attributes",
            "body",
            "bodyBase64",
            "attempt");

    /** The hub stamps such an entry as the importer's. */
    private static final Sender NOBODY = new Sender("", "", "", "");

    private EntryJson() {}

    static Map<String, Object> fieldsOf(DeadLetter fate) {
        return new TreeMap<>(Map.of("group", fate.group(), "reason", fate.reason(), "attempts", fate.attempts()));
    }

    /** Those that go before the message's own. */
    static Map<String, Object> fieldsOf(Entry entry) {
        Map<String, Object> fields = new LinkedHashMap<>();
        if (!entry.topic().isEmpty()) {
            fields.put("topic", entry.topic());
        }
        if (entry.due() != Entry.UNSET) {
            fields.put("due", Instant.ofEpochMilli(entry.due()).toString());
        }
        if (entry.expires() != Entry.UNSET) {
            fields.put("expires", Instant.ofEpochMilli(entry.expires()).toString());
        }
        Optional.ofNullable(entry.deadLetter()).ifPresent(fate -> fields.put("deadLetter", fieldsOf(fate)));
        Message head = entry.message().withBody(new byte[0]);
        if (head.size() > 0 && !head.equals(asReadBack(head))) {
            ByteWriter exact = new ByteWriter();
            head.writeTo(exact);
            fields.put(HEAD, exact.toArray());
        }
        return fields;
    }

    private static Message asReadBack(Message head) {
        return headOf(MessageJson.readAttributes(Utf8.encode(head.toString())));
    }

    /** Fails with a sentence that names the field. */
    static Entry read(byte[] line, MessageLimits limits) {
        Map<String, @Nullable Object> json = MessageJson.readAttributes(line);
        for (String field : json.keySet()) {
            if (!FIELDS.contains(field)) {
                throw ErrorCode.INVALID.because(
                        "%s is not a field of an exported message. Its own go in \"attributes\" or \"body\"."
                                .formatted(Printable.quote(field)));
            }
        }
        if (json.containsKey("body") && json.containsKey("bodyBase64")) {
            throw ErrorCode.INVALID.because("It has both \"body\" and \"bodyBase64\".");
        }
        byte[] body = text(json, "body")
                .map(Utf8::encode)
                .or(() -> bytes(json, "bodyBase64"))
                .orElse(new byte[0]);
        Message message = exactHeadOf(json, limits).withBody(body);
        limits.check(message);
        Sender sender = group(json, "sender")
                .map(who ->
                        new Sender(who.string("hub"), who.string("user"), who.string("name"), who.string("address")))
                .orElse(NOBODY);
        return new Entry(
                message.withStamp(Entry.stampOf(sender, time(json, "time").orElseGet(System::currentTimeMillis))),
                text(json, "topic").orElse(""),
                time(json, "due").orElse(Entry.UNSET),
                time(json, "expires").orElse(Entry.UNSET),
                group(json, "deadLetter")
                        .map(fate -> new DeadLetter(fate.string("group"), fate.string("reason"), (int)
                                Math.max(0, Math.min(Integer.MAX_VALUE, fate.integer("attempts")))))
                        .orElse(null));
    }

    private static Message exactHeadOf(Map<String, @Nullable Object> json, MessageLimits limits) {
        Message written = headOf(json);
        Optional<byte[]> exact = bytes(json, HEAD);
        if (exact.isEmpty()) {
            return written;
        }
        Message head = Message.read(ByteReader.of(exact.get()), limits);
        if (!asReadBack(head).equals(written)) {
            throw ErrorCode.INVALID.because(
                    "\"headBase64\" does not agree with the attributes. If those were edited, remove it.");
        }
        return head;
    }

    private static Message headOf(Map<String, @Nullable Object> json) {
        Message.Builder head = group(json, "attributes").orElse(Message.EMPTY).toBuilder();
        text(json, "contentType").ifPresent(head::contentType);
        text(json, "correlation").ifPresent(head::correlation);
        text(json, "replyTo").ifPresent(head::replyTo);
        return head.build();
    }

    private static <T> Optional<T> field(Map<String, @Nullable Object> json, String name, Class<T> type, String kind) {
        Object value = json.get(name);
        if (value != null && !type.isInstance(value)) {
            throw ErrorCode.INVALID.because("\"%s\" must be %s.".formatted(name, kind));
        }
        return Optional.ofNullable(type.cast(value));
    }

    private static Optional<String> text(Map<String, @Nullable Object> json, String name) {
        return field(json, name, String.class, "text");
    }

    private static Optional<Message> group(Map<String, @Nullable Object> json, String name) {
        return field(json, name, Map.class, "an object")
                .map(group -> Message.of(name, group).group(name));
    }

    private static Optional<byte[]> bytes(Map<String, @Nullable Object> json, String name) {
        try {
            return text(json, name).map(Base64.getDecoder()::decode);
        } catch (IllegalArgumentException e) {
            throw ErrorCode.INVALID.because("\"%s\" is not Base64.".formatted(name), e);
        }
    }

    private static Optional<Long> time(Map<String, @Nullable Object> json, String name) {
        try {
            return text(json, name).map(text -> Instant.parse(text).toEpochMilli());
        } catch (DateTimeException | ArithmeticException e) {
            throw ErrorCode.INVALID.because("\"%s\" is not a time such as 2030-01-31T12:00:00Z.".formatted(name), e);
        }
    }
}
