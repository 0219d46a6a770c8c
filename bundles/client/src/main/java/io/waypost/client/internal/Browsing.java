package io.waypost.client.internal;

import io.waypost.bytes.ByteReader;
import io.waypost.message.Message;
import io.waypost.queued.Entry;
import io.waypost.queued.EntryCodec;
import io.waypost.queued.QueueNames;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Spliterators;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Reads a queue or mailbox a sheet at a time. For one thread. */
final class Browsing extends Spliterators.AbstractSpliterator<Entry> {

    /** Sheets grow, so that a look at the first few costs little. */
    private static final int GROWTH = 16;

    private final ClientQueues client;
    private final Wish wish;
    private ByteReader sheet = new ByteReader();
    private EntryCodec codec = new EntryCodec();
    private @Nullable List<Long> cursor;
    private long count = 1;
    private long left;

    Browsing(ClientQueues client, Wish wish) {
        super(Long.MAX_VALUE, ORDERED | NONNULL);
        this.client = client;
        this.wish = wish;
        this.left = wish.atMost();
    }

    /** With a count of 0 the answer has only the size. */
    static Message ask(ClientQueues client, Wish wish, List<Long> cursor, long count) {
        return client.ask(
                wish.mailbox() ? QueueNames.MAILBOX_READ : QueueNames.BROWSE,
                Message.of(Map.of(
                        wish.mailbox() ? "mailbox" : "queue",
                        wish.name(),
                        "group",
                        Objects.requireNonNullElse(wish.group(), ""),
                        "filter",
                        wish.filterText(),
                        "cursor",
                        cursor,
                        "count",
                        count)));
    }

    @Override
    public boolean tryAdvance(Consumer<? super Entry> action) {
        while (sheet.remaining() == 0) {
            if (cursor != null && (cursor.isEmpty() || left == 0)) {
                return false;
            }
            Message answer = ask(client, wish, Objects.requireNonNullElse(cursor, List.of()), Math.min(count, left));
            count = Math.min(Integer.MAX_VALUE, count * GROWTH);
            cursor = answer.list("cursor", Long.class);
            sheet = ByteReader.of(answer.body());
            codec = new EntryCodec();
        }
        left--;
        action.accept(codec.read(sheet));
        return true;
    }
}
