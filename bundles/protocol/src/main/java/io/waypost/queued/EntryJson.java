package io.waypost.queued;

import io.waypost.ErrorCode;
import io.waypost.bytes.ByteReader;
import io.waypost.bytes.ByteWriter;
import io.waypost.message.JsonFields;
import io.waypost.message.Message;
import io.waypost.message.MessageLimits;
import io.waypost.message.Sender;
import io.waypost.text.Printable;
import io.waypost.text.Utf8;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;

/** An entry as a line of JSON. Where JSON would lose an attribute's type, {@code headBase64} has the exact form too. */
public final class EntryJson {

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

    public static Map<String, Object> fieldsOf(DeadLetter fate) {
        return new TreeMap<>(Map.of("group", fate.group(), "reason", fate.reason(), "attempts", fate.attempts()));
    }

    /** Those that go before the message's own. */
    public static Map<String, Object> fieldsOf(Entry entry) {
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
        return JsonFields.read(Utf8.encode(head.toString())).message();
    }

    /** Fails with a sentence that names the field. */
    public static Entry read(byte[] line, MessageLimits limits) {
        JsonFields json = JsonFields.read(line);
        json.fieldBeyond(FIELDS).ifPresent(field -> {
            throw ErrorCode.INVALID.because(
                    "%s is not a field of an exported message. Its own go in \"attributes\" or \"body\"."
                            .formatted(Printable.quote(field)));
        });

        Message message = exactMessageOf(json, limits);
        limits.check(message);
        Sender sender = json.group("sender")
                .map(who ->
                        new Sender(who.string("hub"), who.string("user"), who.string("name"), who.string("address")))
                .orElse(NOBODY);
        return new Entry(
                message.withStamp(Entry.stampOf(sender, json.time("time").orElseGet(System::currentTimeMillis))),
                json.text("topic").orElse(""),
                json.time("due").orElse(Entry.UNSET),
                json.time("expires").orElse(Entry.UNSET),
                json.group("deadLetter")
                        .map(fate -> new DeadLetter(
                                fate.string("group"),
                                fate.string("reason"),
                                Math.clamp(fate.integer("attempts"), 0, Integer.MAX_VALUE)))
                        .orElse(null));
    }

    private static Message exactMessageOf(JsonFields json, MessageLimits limits) {
        Message written = json.message();
        Optional<byte[]> exact = json.bytes(HEAD);
        if (exact.isEmpty()) {
            return written;
        }
        Message head = Message.read(ByteReader.of(exact.get()), limits);
        if (!asReadBack(head).equals(written.withBody(new byte[0]))) {
            throw ErrorCode.INVALID.because(
                    "\"headBase64\" does not agree with the attributes. If those were edited, remove it.");
        }
        return head.withBody(written.body());
    }
}
