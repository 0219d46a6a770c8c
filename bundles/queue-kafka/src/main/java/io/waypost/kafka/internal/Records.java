package io.waypost.kafka.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.waypost.WaypostException;
import io.waypost.bytes.ByteReader;
import io.waypost.bytes.ByteWriter;
import io.waypost.message.Envelope;
import io.waypost.message.Message;
import io.waypost.message.MessageJson;
import io.waypost.message.MessageLimits;
import io.waypost.message.Sender;
import io.waypost.queued.Entry;
import io.waypost.queued.EntryCodec;
import io.waypost.text.Utf8;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.header.internals.RecordHeaders;
import org.jspecify.annotations.Nullable;

/**
 * Turns entries into Kafka's records and back. The value is the body and each attribute is a header, for ordinary tools. A last
 * header has the whole entry but its body, since those keep no types. One is for reading or for writing, on one thread.
 *
 * <pre>
 * header "waypost" = 1:u8  onlyGroup:text  entry
 * </pre>
 */
final class Records {

    private static final String OWN_HEADER = "waypost";
    private static final int VERSION = 1;
    private static final byte[] NOTHING = {};
    private static final Sender STRANGER = new Sender("kafka", "kafka:", "", "");

    /**
     * What a record holds.
     *
     * @param onlyGroup the one group that a replayed message is for, or empty
     */
    record Content(Entry entry, String onlyGroup) {

        boolean isFor(String group) {
            return onlyGroup.isEmpty() || onlyGroup.equals(group);
        }
    }

    /** Neighbours mostly differ in their bodies alone. */
    private byte[] lastHeader = NOTHING;

    private @Nullable Content lastHead;
    private List<Header> lastHeaders = List.of();

    ProducerRecord<byte[], byte[]> write(String topic, Entry entry, String onlyGroup) {
        Content head = new Content(withBody(entry, NOTHING), onlyGroup);
        if (lastHead == null || !head.equals(lastHead) || !head.entry.stamp().equals(lastHead.entry.stamp())) {
            lastHeaders = headersOf(head);
            lastHead = head;
        }
        return new ProducerRecord<>(topic, 0, (byte[]) null, entry.message().body(), lastHeaders);
    }

    private static List<Header> headersOf(Content head) {
        RecordHeaders headers = new RecordHeaders();
        head.entry
                .message()
                .attributes()
                .forEach((name, value) -> headers.add(
                        name,
                        switch (value) {
                            case byte[] bytes -> bytes;
                            case String text -> Utf8.encode(text);
                            case null, default -> Utf8.encode(MessageJson.valueToText(value));
                        }));
        ByteWriter own = new ByteWriter(128).writeByte(VERSION).writeText(head.onlyGroup);
        new EntryCodec().write(own, head.entry);
        return List.of(headers.add(OWN_HEADER, own.toArray()).toArray());
    }

    private static Entry withBody(Entry entry, byte[] body) {
        return new Entry(entry.message().withBody(body), entry.topic(), Entry.UNSET, Entry.UNSET, entry.deadLetter());
    }

    Content read(ConsumerRecord<byte[], byte[]> record) {
        byte[] body = Objects.requireNonNullElse(record.value(), NOTHING);
        Header own = record.headers().lastHeader(OWN_HEADER);
        Content head = own == null || own.value() == null ? null : headOf(own.value());
        return head == null
                ? new Content(plain(record, body), "")
                : new Content(withBody(head.entry, body), head.onlyGroup);
    }

    /** Null if another producer has used that name for something else. */
    private @Nullable Content headOf(byte[] header) {
        if (!Arrays.equals(header, lastHeader)) {
            lastHeader = header;
            lastHead = null;
            try {
                ByteReader in = ByteReader.of(header);
                if (in.readByte() == VERSION) {
                    String onlyGroup = in.readText();
                    lastHead = new Content(new EntryCodec(MessageLimits.WIDEST).read(in), onlyGroup);
                }
            } catch (WaypostException e) {
                return null;
            }
        }
        return lastHead;
    }

    /** A header that is repeated is a list, as a user property of MQTT is. */
    private static Entry plain(ConsumerRecord<byte[], byte[]> record, byte[] body) {
        Map<String, List<@Nullable Object>> headers = new HashMap<>();
        record.headers()
                .forEach(header -> headers.computeIfAbsent(header.key(), none -> new ArrayList<>())
                        .add(valueOf(header.value())));
        Message.Builder message = Message.builder().body(body).extension(Envelope.FLAGS, new byte[] {Envelope.UNTYPED});
        headers.forEach((name, values) -> message.attribute(name, values.size() == 1 ? values.getFirst() : values));
        if (record.key() != null) {
            message.attribute("kafkaKey", valueOf(record.key()));
        }
        return Entry.of(message.build().withStamp(Entry.stampOf(STRANGER, record.timestamp())));
    }

    private static @Nullable Object valueOf(byte @Nullable [] bytes) {
        return bytes != null && Utf8.isValid(bytes, 0, bytes.length) ? new String(bytes, UTF_8) : bytes;
    }
}
