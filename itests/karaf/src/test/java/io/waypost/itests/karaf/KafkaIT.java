package io.waypost.itests.karaf;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.waypost.harness.Distribution;
import io.waypost.harness.KafkaCluster;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.security.plain.PlainLoginModule;
import org.apache.kafka.common.serialization.StringSerializer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The distribution on a real broker, as docs/scaling.md sets it up. */
class KafkaIT {

    @Test
    void theFeatureInstallsOfflineAndLogsInToKafka(@TempDir Path folder) throws IOException {
        try (KafkaCluster kafka = new KafkaCluster(folder.resolve("kafka"), 1, "-XX:TieredStopAtLevel=1");
                Distribution hub = new Distribution(Distribution.archive(), folder.resolve("hub"))) {
            hub.set("io.waypost.kafka", "security.protocol", "SASL_PLAINTEXT");
            hub.set("io.waypost.kafka", "sasl.mechanism", "PLAIN");
            hub.set(
                    "io.waypost.kafka",
                    "sasl.jaas.config",
                    "%s required username=\"hub\" password=\"%s\";"
                            .formatted(PlainLoginModule.class.getName(), KafkaCluster.PASSWORD));
            hub.startOnKafka(kafka.saslServer(), "jobs/#");

            hub.waypost("put", "jobs", "from the hub").output();
            for (String codec : List.of("snappy", "lz4", "zstd")) {
                try (Producer<String, String> producer = new KafkaProducer<>(
                        Map.of("bootstrap.servers", kafka.servers(), "compression.type", codec),
                        new StringSerializer(),
                        new StringSerializer())) {
                    producer.send(new ProducerRecord<>("waypost.jobs", codec));
                }
            }

            assertThat(hub.waypost("queue-list").output()).containsPattern("jobs +4 .*on Kafka");
            assertThat(hub.waypost("take", "jobs", "--count", "4").output())
                    .isEqualTo("from the hub\nsnappy\nlz4\nzstd\n");
            assertThat(hub.log()).doesNotContain("ERROR", "ConsumerConfig", KafkaCluster.PASSWORD);
            hub.shell("feature:uninstall waypost-queue-kafka").output();
            await().atMost(Duration.ofMinutes(1))
                    .untilAsserted(() -> assertThat(hub.shell("threads --list").output())
                            .contains("waypost-queues")
                            .doesNotContainIgnoringCase("kafka")
                            .doesNotContain("consumer_background"));
        }
    }
}
