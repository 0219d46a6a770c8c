package io.waypost.queue.internal.engine;

import io.waypost.ErrorCode;
import io.waypost.WaypostException;
import io.waypost.bytes.ByteWriter;
import io.waypost.peer.Located;
import io.waypost.queued.Entry;
import io.waypost.queued.EntryCodec;
import io.waypost.queued.QueueFrames;
import io.waypost.text.Printable;
import io.waypost.time.Ticker;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * The one consumer of a group that is named after a queue on another hub. It hands messages on a batch at a time, and the
 * other queue takes a batch only if its {@link Mark} is the expected one. So a batch may be sent any number of times.
 */
final class Forwarder implements Recipient {

    private static final int BATCH_BYTES = 1 << 20;
    private static final int LONGEST_PAUSE_TICKS = Ticker.TICKS_A_SECOND;

    /** A link that is being made anew is no problem yet. */
    private static final int FAILURES_UNREPORTED = 5;

    private record Leased(long number, long offset, Entry entry) {}

    private final Group group;
    private final Located target;
    private final Forwarders forwarders;
    private final Deque<Leased> leased = new ArrayDeque<>();
    private final Taker taker;

    /** The other queue's, as far as is known, and the offset up to which it has all that this one has. */
    private Mark mark = Mark.NONE;

    private long takenThrough = -1;
    private int mostInBatch = QueueFrames.MOST_IN_A_BATCH;
    private boolean asking;
    private boolean ended;
    private int failures;
    private long retryTick;
    private String failure = "";

    Forwarder(Group group, Located target, Forwarders forwarders) {
        this.group = group;
        this.target = target;
        this.forwarders = forwarders;
        Terms terms = new Terms(group.name, Selector.EVERYTHING, true, QueueFrames.LONGEST_MILLIS, 0, Long.MAX_VALUE);
        taker = new Taker(group, terms, this, () -> {
            ended = true;
            forwarders.remove(group);
        });
        taker.askForMore();
    }

    Optional<String> problem() {
        return Optional.of("The %s cannot hand its messages on to %s, and keeps them. %s"
                        .formatted(group.queue, Printable.quote(target.toString()), failure))
                .filter(sentence -> failures > FAILURES_UNREPORTED && !leased.isEmpty());
    }

    @Override
    public boolean isOpen() {
        return true;
    }

    @Override
    public boolean hasRoom() {
        return true;
    }

    @Override
    public boolean isPermitted() {
        return true;
    }

    @Override
    public void offer(long number, long offset, int attempt, Entry entry) {
        leased.add(new Leased(number, offset, entry));
    }

    /** A round of its own, since settling changes what has just been written. */
    @Override
    public void flush() {
        forwarders.later(this::advance);
    }

    @Override
    public void recall(List<Long> numbers) {
        Set<Long> recalled = Set.copyOf(numbers);
        leased.removeIf(message -> recalled.contains(message.number));
    }

    @Override
    public void end(WaypostException reason, boolean forGood) {}

    void advance() {
        if (ended) {
            return;
        }
        while (!leased.isEmpty() && leased.getFirst().offset <= takenThrough) {
            Leased first = leased.removeFirst();
            taker.hear(new Settlement(0, QueueFrames.ACK, first.number, first.offset, 0, ""));
            taker.askForMore();
        }
        if (!asking && !leased.isEmpty() && group.queue.round.ticks >= retryTick) {
            send();
        }
    }

    @SuppressWarnings("FutureReturnValueIgnored") // Both outcomes are handled.
    private void send() {
        ByteWriter entries = new ByteWriter();
        EntryCodec codec = new EntryCodec();
        List<Leased> batch = new ArrayList<>();
        for (Leased message : leased) {
            if (batch.size() == mostInBatch
                    || (!batch.isEmpty()
                            && entries.size() + message.entry.message().size() > BATCH_BYTES)) {
                break;
            }
            codec.write(entries, message.entry);
            batch.add(message);
        }
        Leased last = batch.getLast();
        Mark next = Mark.of(group.queue, last.offset, last.entry);
        ByteWriter frame = new ByteWriter(entries.size() + Page.KEY_BYTES)
                .writeByte(0)
                .writeText(target.toString())
                .writeText(group.queue.name().text());
        next.writeTo(mark.writeTo(frame)).write(entries.array(), 0, entries.size());
        asking = true;
        int count = batch.size();
        forwarders
                .abroad
                .forward(target.hub(), frame)
                .thenApply(Mark::of)
                .whenComplete((theirs, refusal) -> forwarders.later(() -> {
                    asking = false;
                    if (ended) {
                        return;
                    }
                    if (refusal == null) {
                        adopt(theirs, next);
                    } else {
                        fail(WaypostException.from(refusal, ErrorCode.FAILED), count);
                    }
                    advance();
                }));
    }

    private void adopt(Mark theirs, Mark sent) {
        failures = 0;
        mostInBatch = Math.min(QueueFrames.MOST_IN_A_BATCH, mostInBatch + mostInBatch / 8 + 1);
        mark = theirs;
        takenThrough = theirs.equals(sent) || isOurs(theirs) ? theirs.offset() : -1;
    }

    /** One that does not fit this queue's messages is from another past, and then all that is here goes over. */
    private boolean isOurs(Mark theirs) {
        Log log = group.queue.log;
        long offset = theirs.offset();
        return theirs.life() == group.queue.life
                && offset >= 0
                && offset < group.queue.counts.tail
                && (!log.kept.contains(offset)
                        || theirs.equals(
                                Mark.of(group.queue, offset, log.pageOf(offset).entry(offset))));
    }

    /** A message that the other queue will not take holds up the rest, since order matters more. */
    private void fail(WaypostException reason, int count) {
        boolean tooMuch = reason.code() == ErrorCode.FULL || reason.code() == ErrorCode.LIMIT;
        if (tooMuch && count > 1) {
            mostInBatch = count / 2;
            return;
        }
        failure = reason.getMessage();
        retryTick = group.queue.round.ticks + Math.min(LONGEST_PAUSE_TICKS, ++failures);
    }
}
