package io.waypost.queue.internal.engine;

import io.waypost.bytes.ByteReader;
import io.waypost.bytes.ByteWriter;
import io.waypost.message.Message;
import io.waypost.queued.Entry;
import io.waypost.queued.EntryCodec;
import java.util.Map;
import java.util.zip.CRC32C;

/**
 * The last message that a queue has taken over from one on another hub. It is stored with that message, and is why none is
 * taken twice.
 *
 * @param life of the queue that it came from, whose offsets start again when it is made anew or is in memory
 * @param offset in that queue
 * @param digest shows whether the message at that offset there is still the same. It need not be after a restore
 */
public record Mark(long life, long offset, long digest) {

    static final Mark NONE = new Mark(0, -1, 0);

    static Mark of(StoredQueue queue, long offset, Entry entry) {
        ByteWriter encoded = new ByteWriter(Page.sizeOf(entry) + Page.KEY_BYTES);
        new EntryCodec().write(encoded, entry);
        CRC32C checksum = new CRC32C();
        checksum.update(encoded.array(), 0, encoded.size());
        return new Mark(queue.life, offset, entry.stamp().time().toEpochMilli() << Integer.SIZE | checksum.getValue());
    }

    static Mark of(Message answer) {
        return new Mark(answer.integer("life"), answer.integer("offset"), answer.integer("digest"));
    }

    public static Mark read(ByteReader in) {
        return new Mark(in.readLong(), in.readLong(), in.readLong());
    }

    ByteWriter writeTo(ByteWriter out) {
        return out.writeLong(life).writeLong(offset).writeLong(digest);
    }

    public Message toMessage() {
        return Message.of(Map.of("life", life, "offset", offset, "digest", digest));
    }
}
