package io.waypost.kafka.internal;

import io.waypost.queue.Name;
import io.waypost.queue.QueueProvider;
import io.waypost.queued.Entry;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.TimeoutException;

/** Reads stretches of topics, outside any group. Any thread may call it, and each call blocks. */
final class Reader {

    private static final int SHEET_BYTES = 4 << 20;
    private static final int RECORD_OVERHEAD = 256;
    private static final Duration POLL = Duration.ofMillis(200);

    private Reader() {}

    /** With a group, leaves out what has been replayed for another. */
    static QueueProvider.Sheet read(Cluster cluster, Name name, String group, long from, long end, long most) {
        if (from >= end || most == 0) {
            return new QueueProvider.Sheet(List.of(), Math.min(from, end), end);
        }
        TopicPartition partition = new TopicPartition(cluster.names.topicOf(name), 0);
        var consumer = cluster.newConsumer("");
        try {
            consumer.assign(List.of(partition));
            consumer.seek(partition, from);
            List<Entry> entries = new ArrayList<>();
            Records codec = new Records();
            long bytes = 0;
            long deadline = System.nanoTime() + cluster.timeout.toNanos();
            while (consumer.position(partition) < end) {
                if (deadline - System.nanoTime() < 0) {
                    throw new TimeoutException("The topic %s could not be read.".formatted(partition.topic()));
                }
                for (ConsumerRecord<byte[], byte[]> record : consumer.poll(POLL)) {
                    if (record.offset() >= end || entries.size() >= most || bytes >= SHEET_BYTES) {
                        return new QueueProvider.Sheet(entries, Math.min(record.offset(), end), end);
                    }
                    Records.Content content = codec.read(record);
                    bytes += content.entry().message().size() + RECORD_OVERHEAD;
                    if (group.isEmpty() || content.isFor(group)) {
                        entries.add(content.entry());
                    }
                }
            }
            return new QueueProvider.Sheet(entries, end, end);
        } finally {
            consumer.close(CloseOptions.timeout(Duration.ZERO));
        }
    }
}
