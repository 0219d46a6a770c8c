package io.waypost.console.internal;

import com.fasterxml.jackson.core.JsonGenerator;
import io.waypost.ErrorCode;
import io.waypost.client.Hub;
import io.waypost.client.Hubs;
import io.waypost.client.MessageQueue;
import io.waypost.client.PutOption;
import io.waypost.message.JsonFields;
import io.waypost.message.Message;
import io.waypost.queued.Entry;
import io.waypost.queued.EntryJson;
import io.waypost.queued.QueueNames;
import io.waypost.text.Printable;
import java.io.IOException;
import java.time.Duration;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The endpoints for queues and mailboxes. */
final class QueueCalls {
    private static final Logger LOG = LoggerFactory.getLogger(QueueCalls.class);
    private static final long USUAL_COUNT = 100;

    private QueueCalls() {}

    static void put(Call call, Hub hub) throws IOException, InterruptedException {
        JsonFields json = call.message(hub.limits(), "queue", "key", "ttlMillis", "delayMillis");
        call.answer(
                Map.of("stored", Call.await(hub.queue(json.required("queue")).put(json.message(), optionsOf(json)))));
    }

    static void tell(Call call, Hub hub) throws IOException, InterruptedException {
        JsonFields json = call.message(hub.limits(), "mailbox", "key", "ttlMillis");
        call.answer(Map.of(
                "stored", Call.await(hub.mailbox(json.required("mailbox")).tell(json.message(), optionsOf(json)))));
    }

    private static PutOption[] optionsOf(JsonFields json) {
        return Stream.of(
                        json.text("key").map(PutOption::key),
                        json.integer("ttlMillis").map(Duration::ofMillis).map(PutOption::timeToLive),
                        json.integer("delayMillis").map(Duration::ofMillis).map(PutOption::delay))
                .flatMap(Optional::stream)
                .toArray(PutOption[]::new);
    }

    /** It writes as it fetches, so a long answer takes no more memory than a short one. */
    static void browse(Call call, Hub hub) throws IOException {
        Query query = call.query("queue", "group", "where", "count", "bodyBytes");
        MessageQueue queue = hub.queue(
                query.text("queue").orElseThrow(() -> ErrorCode.INVALID.because("Name the queue, as in ?queue=jobs.")));
        Preview preview = Preview.of(query);
        Iterator<Entry> entries = query.text("group")
                .map(queue::group)
                .orElse(queue)
                .where(Query.filterOf(query.text("where")))
                .atMost(query.number("count", USUAL_COUNT))
                .browse()
                .iterator();

        JsonGenerator json = call.begin();
        json.writeStartObject();
        json.writeArrayFieldStart("messages");
        while (entries.hasNext()) {
            Entry entry = entries.next();
            preview.write(json, entry.message(), EntryJson.fieldsOf(entry));
        }
        json.writeEndArray();
        json.writeEndObject();
        Call.end(json);
    }

    static void replay(Call call, Hub hub) throws IOException, InterruptedException {
        JsonFields json = call.json(hub.limits(), List.of("queue", "where", "count"));
        MessageQueue queue = hub.queue(QueueNames.sourceOf(json.required("queue")));
        call.answer(Map.of(
                "count",
                queue.replay(
                        Query.filterOf(json.text("where")),
                        json.integer("count").orElse(Long.MAX_VALUE),
                        moved -> {})));
    }

    /** The hub takes this only from a bundle, so the console does it for a user whom a rule names. */
    static void setPaused(Call call, Visitor visitor, Hubs hubs, boolean paused)
            throws IOException, InterruptedException {
        visitor.checkCall(paused ? QueueNames.PAUSE : QueueNames.RESUME);
        String name = call.json(visitor.hub.limits(), List.of("queue")).required("queue");
        try (Hub operator = hubs.connect("console", Message.EMPTY)) {
            boolean changed =
                    paused ? operator.queue(name).pause() : operator.queue(name).resume();
            LOG.info(
                    "User {} has {} the queue {}.",
                    Printable.quote(visitor.user),
                    paused ? "paused" : "resumed",
                    Printable.quote(name));
            call.answer(Map.of("changed", changed));
        }
    }
}
