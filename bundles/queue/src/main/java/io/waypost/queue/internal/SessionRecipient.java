package io.waypost.queue.internal;

import static java.util.Objects.requireNonNull;

import io.waypost.WaypostException;
import io.waypost.bytes.ByteWriter;
import io.waypost.dispatcher.Session;
import io.waypost.dispatcher.access.Permissions;
import io.waypost.message.Message;
import io.waypost.queue.Name;
import io.waypost.queue.internal.engine.Recipient;
import io.waypost.queued.Entry;
import io.waypost.queued.EntryCodec;
import io.waypost.queued.QueueNames;
import io.waypost.wire.Frames;
import io.waypost.wire.Names;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Sends one consumer its messages, a frame for each round. For the engine's thread.
 *
 * <pre>
 * JOBS = inbox:varint  firstNumber:i64  { offset:i64  attempt:varint  entry }
 * </pre>
 */
final class SessionRecipient implements Recipient {

    private final Session session;
    private final int inbox;
    private final Name name;
    private @Nullable ByteWriter frame;
    private EntryCodec codec = new EntryCodec();
    private int start;
    private int count;
    private int usualSize = 256;
    private @Nullable Permissions checkedUnder;
    private boolean denied;

    SessionRecipient(Session session, int inbox, Name name) {
        this.session = session;
        this.inbox = inbox;
        this.name = name;
    }

    @Override
    public boolean isOpen() {
        return session.isOpen();
    }

    @Override
    public boolean hasRoom() {
        return session.outlet().hasRoom();
    }

    @Override
    @SuppressWarnings("ReferenceEquality") // A change of rules replaces the object.
    public boolean isPermitted() {
        Permissions permissions = session.permissions();
        if (permissions != checkedUnder && !denied) {
            checkedUnder = permissions;
            try {
                Access.checkReading(session, name);
            } catch (WaypostException denial) {
                denied = true;
                end(denial, false);
            }
        }
        return !denied;
    }

    @Override
    public void offer(long number, long offset, int attempt, Entry entry) {
        if (frame == null) {
            frame = new ByteWriter(usualSize);
            codec = new EntryCodec();
            start = Frames.begin(frame, Frames.JOBS);
            frame.writeVarint(inbox).writeLong(number);
        }
        codec.write(frame.writeLong(offset).writeVarint(attempt), entry);
        count++;
    }

    @Override
    public void flush() {
        ByteWriter whole = requireNonNull(frame);
        Frames.end(whole, start);
        session.outlet().add(whole, count);
        session.outlet().flush();
        usualSize = Math.min(whole.size(), 256 * 1024);
        frame = null;
        count = 0;
    }

    @Override
    public void recall(List<Long> numbers) {
        session.notice(QueueNames.LEASES_ENDED, Message.of("inbox", inbox, "numbers", numbers));
    }

    @Override
    public void end(WaypostException reason, boolean forGood) {
        session.notice(
                forGood ? QueueNames.CONSUMER_ENDED : Names.INBOX_LOST,
                Message.of(Map.of("inbox", inbox, "code", reason.code().number(), "reason", reason.getMessage())));
    }
}
