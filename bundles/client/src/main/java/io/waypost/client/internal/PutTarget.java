package io.waypost.client.internal;

import io.waypost.ErrorCode;
import io.waypost.bytes.ByteWriter;
import io.waypost.client.PutOption;
import io.waypost.message.Message;
import io.waypost.queued.Entry;
import io.waypost.queued.EntryCodec;
import io.waypost.queued.QueueFrames;
import io.waypost.text.Utf8;
import io.waypost.wire.Frames;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiConsumer;
import java.util.function.ToIntFunction;

/** A queue or mailbox to put to, whose name is encoded once. Any thread may call it. */
final class PutTarget {

    private final ClientQueues client;
    private final int kind;
    private final byte[] name;

    PutTarget(ClientQueues client, String name, boolean mailbox) {
        this.client = client;
        this.kind = mailbox ? QueueFrames.MAILBOX : 0;
        this.name = new ByteWriter().writeText(name).toArray();
    }

    CompletableFuture<Boolean> put(Message message, PutOption... options) {
        client.calls.limits().checkSize(message.size());
        byte[] extras = encode(options);
        return client.puts.put(
                name.length + extras.length + message.size(), out -> message.writeTo(head(out, 0, extras)));
    }

    CompletableFuture<Boolean> putAll(List<Message> messages, PutOption... options) {
        return putBatch(
                messages, QueueFrames.BATCH, encode(options), Message::size, (out, message) -> message.writeSized(out));
    }

    CompletableFuture<Boolean> importAll(List<Entry> entries) {
        return putBatch(
                entries,
                QueueFrames.ENTRIES,
                Calls.NO_BYTES,
                entry -> entry.message().size(),
                new EntryCodec()::write);
    }

    private <T> CompletableFuture<Boolean> putBatch(
            List<T> items, int layout, byte[] extras, ToIntFunction<T> size, BiConsumer<ByteWriter, T> writer) {
        QueueFrames.checkBatch(items.size());
        int most = client.calls.limits().bytes();
        ByteWriter batch = new ByteWriter();
        long bytes = 0;
        for (T item : items) {
            bytes += size.applyAsInt(item);
            writer.accept(batch, item);
            if (bytes > most || batch.size() > most + Frames.BEYOND_MESSAGE / 2) {
                throw ErrorCode.LIMIT.because(
                        "The messages of a batch may together have %d bytes (maxMessageBytes).".formatted(most));
            }
        }
        if (items.isEmpty()) {
            return CompletableFuture.completedFuture(true);
        }
        return client.puts.put(
                name.length + extras.length + batch.size(),
                out -> head(out, layout, extras).write(batch.array(), 0, batch.size()));
    }

    private ByteWriter head(ByteWriter out, int layout, byte[] extras) {
        return out.writeByte(kind | layout | (extras.length > 0 ? QueueFrames.OPTIONS : 0))
                .write(name)
                .write(extras);
    }

    private static byte[] encode(PutOption... options) {
        if (options.length == 0) {
            return Calls.NO_BYTES;
        }
        long delay = 0;
        long timeToLive = 0;
        byte[] key = Calls.NO_BYTES;
        for (PutOption option : options) {
            if (option instanceof PutOption.Delay given) {
                delay = QueueFrames.millisOf(given.time());
            } else if (option instanceof PutOption.TimeToLive given) {
                timeToLive = QueueFrames.millisOf(given.time());
                check(timeToLive > 0, "A time to live must be longer than zero.");
            } else {
                key = Utf8.encode(((PutOption.Key) option).text());
                check(
                        key.length > 0 && key.length <= QueueFrames.LONGEST_KEY,
                        "An idempotency key has from 1 to " + QueueFrames.LONGEST_KEY + " bytes.");
            }
        }
        return new ByteWriter()
                .writeLong(delay)
                .writeLong(timeToLive)
                .writeSized(key)
                .toArray();
    }

    private static void check(boolean holds, String otherwise) {
        if (!holds) {
            throw ErrorCode.INVALID.because(otherwise);
        }
    }
}
