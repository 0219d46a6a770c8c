package io.waypost.console.internal;

import com.fasterxml.jackson.core.JsonGenerator;
import io.waypost.ErrorCode;
import io.waypost.WaypostException;
import io.waypost.client.Delivery;
import io.waypost.client.Gap;
import io.waypost.client.Listener;
import io.waypost.client.Subscription;
import io.waypost.dispatcher.config.Settings;
import io.waypost.message.MessageJson;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;

/**
 * A subscription as server-sent events. Its listener gathers them, and the request's thread sends whatever has gathered.
 *
 * <p>Like any subscriber it slows its publishers. With a rate it is a sample instead, which slows nobody: once it has its messages for the
 * second it is suspended, and the hub only counts the rest.
 */
final class EventStream implements Listener {
    private static final int MOST_GATHERED_BYTES = 256 * 1024;
    private static final int EVENT_BYTES = 200;
    private static final long SECOND = TimeUnit.SECONDS.toNanos(1);
    private static final long EVERY_MESSAGE = Long.MAX_VALUE;

    private final Call call;
    private final Visitor visitor;
    private final Query query;
    private final Preview preview;
    private final long rate;

    /** These are guarded by this. */
    private List<Event> gathered = new ArrayList<>();

    private long gatheredBytes;
    private long left;
    private long skipped;
    private boolean ended;

    private interface Data {
        void write(JsonGenerator json) throws IOException;
    }

    private record Event(String name, Data data) {}

    EventStream(Call call, Visitor visitor) {
        this.call = call;
        this.visitor = visitor;
        this.query = call.query("pattern", "where", "retained", "rate", "bodyBytes");
        this.preview = Preview.of(query);
        this.rate = query.number("rate", EVERY_MESSAGE);
        this.left = rate;
    }

    /** Returns once the reader or the login has gone. */
    @SuppressWarnings("FutureReturnValueIgnored") // A failure becomes an event.
    void run() throws IOException, InterruptedException {
        // In a URL a plus stands for a space, and people type patterns as they are.
        List<String> patterns = query.all("pattern").stream()
                .map(pattern -> pattern.replaceAll("(?<=^|/) (?=/|$)", "+"))
                .toList();
        if (patterns.isEmpty()) {
            throw ErrorCode.INVALID.because("Give a pattern, as in ?pattern=plant/%23, where %23 stands for #.");
        }
        boolean retained = query.text("retained").map(Settings::parseBoolean).orElse(false);
        if (patterns.size() > 1 && rate != EVERY_MESSAGE) {
            throw ErrorCode.INVALID.because("A rate goes with one pattern, or a message could be counted twice.");
        }
        add("subscribed", Map.of("patterns", patterns));
        List<Subscription> subscriptions =
                visitor.hub.subscribe(patterns, List.of(Query.filterOf(query.text("where"))), this);
        try {
            call.response.setContentType("text/event-stream");
            if (retained) {
                subscriptions.forEach(subscription -> subscription.recall().exceptionally(this::missedRetained));
            }
            send(subscriptions);
        } finally {
            end();
            if (visitor.isOpen()) {
                subscriptions.forEach(Subscription::close);
            }
        }
    }

    private int missedRetained(Throwable failure) {
        WaypostException reason = WaypostException.from(failure, ErrorCode.FAILED);
        onGap(new Gap(reason.code(), reason.getMessage(), OptionalLong.empty(), false));
        return 0;
    }

    private void send(List<Subscription> subscriptions) throws IOException, InterruptedException {
        JsonGenerator out = MessageJson.generator(call.response.getOutputStream());
        long nextSecond = System.nanoTime() + SECOND;
        boolean suspended = false;
        while (visitor.isOpen()) {
            write(take(nextSecond), out);
            if (!suspended && isSpent()) {
                subscriptions.forEach(Subscription::suspend);
                suspended = true;
            }
            if (System.nanoTime() - nextSecond >= 0) {
                nextSecond = System.nanoTime() + SECOND;

                beginSecond();
                if (suspended) {
                    skip(subscriptions.stream().mapToLong(Subscription::resume).sum());
                    suspended = false;
                }
            }
        }
        write(take(System.nanoTime()), out);
    }

    /** JSON has no line break in it, so no message can pass for an event. With none it writes a comment, to notice a reader that has gone. */
    private static void write(List<Event> events, JsonGenerator out) throws IOException {
        for (Event event : events) {
            out.writeRaw("event: " + event.name + "\ndata: ");
            event.data.write(out);
            out.writeRaw("\n\n");
        }
        if (events.isEmpty()) {
            out.writeRaw(":\n\n");
        }
        out.flush();
    }

    private synchronized List<Event> take(long deadline) throws InterruptedException {
        while (gathered.isEmpty() && deadline - System.nanoTime() > 0) {
            TimeUnit.NANOSECONDS.timedWait(this, deadline - System.nanoTime());
        }
        List<Event> taken = gathered;
        gathered = new ArrayList<>();
        gatheredBytes = 0;
        notifyAll();
        return taken;
    }

    private synchronized boolean isSpent() {
        return left == 0;
    }

    private synchronized void skip(long messages) {
        skipped += messages;
    }

    private synchronized void beginSecond() {
        left = rate;
        if (skipped > 0) {
            add("skipped", Map.of("count", skipped));
            skipped = 0;
        }
    }

    private synchronized void end() {
        ended = true;
        notifyAll();
    }

    @Override
    public synchronized void onDelivery(Delivery delivery) throws InterruptedException {
        while (rate == EVERY_MESSAGE && gatheredBytes > MOST_GATHERED_BYTES && !ended) {
            wait();
        }
        if (left == 0 || gatheredBytes > MOST_GATHERED_BYTES) {
            skipped++;
            return;
        }
        left--;
        Map<String, Object> fields = delivery.isRetained()
                ? Map.of("topic", delivery.topic(), "retained", true)
                : Map.of("topic", delivery.topic());
        gatheredBytes +=
                EVENT_BYTES + delivery.topic().length() + delivery.message().size();
        add(new Event("message", json -> preview.write(json, delivery.message(), fields)));
    }

    @Override
    public void onGap(Gap gap) {
        Map<String, Object> fields = new TreeMap<>(Call.describe(gap.code().because(gap.reason())));
        gap.missed().ifPresent(count -> fields.put("missed", count));
        add("gap", fields);
    }

    private void add(String name, Map<String, Object> fields) {
        add(new Event(name, json -> MessageJson.writeValue(json, fields)));
    }

    private synchronized void add(Event event) {
        gathered.add(event);
        notifyAll();
    }
}
