package io.waypost.itests;

import io.waypost.harness.KafkaCluster;
import io.waypost.harness.Program;
import io.waypost.kafka.internal.KafkaComponent;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.extension.AfterAllCallback;
import org.junit.jupiter.api.extension.BeforeAllCallback;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/** One broker for a test class. Each test has a prefix of its own for its topics. */
final class KafkaBroker implements BeforeAllCallback, BeforeEachCallback, AfterAllCallback {

    KafkaCluster cluster;
    String prefix;

    private Path folder;
    private int tests;

    @Override
    public void beforeAll(ExtensionContext context) throws IOException {
        folder = Files.createTempDirectory("waypost-kafka");
        cluster = new KafkaCluster(folder, 1, "-XX:TieredStopAtLevel=1");
    }

    @Override
    public void beforeEach(ExtensionContext context) {
        prefix = "test" + ++tests + ".";
    }

    Map<String, Object> settings(Map<String, Object> more) {
        Map<String, Object> settings =
                new HashMap<>(Map.of("bootstrap.servers", cluster.servers(), "topicPrefix", prefix));
        settings.putAll(more);
        return settings;
    }

    /** Has that hub keep {@code jobs/#} and every mailbox on this broker. */
    KafkaComponent attach(TestHub hub) {
        hub.setForQueues("externalQueues", "jobs/#").setForQueues("externalMailboxes", "#");

        KafkaComponent component = new KafkaComponent(
                provider -> {
                    hub.queues.setProvider(provider);
                    return () -> hub.queues.unsetProvider(provider);
                },
                settings(Map.of()));
        hub.dispatcher.status().sources().add(component);
        return hub.own(component);
    }

    @Override
    public void afterAll(ExtensionContext context) {
        cluster.close();
        Program.run(new ProcessBuilder("rm", "-rf", folder.toString()), "");
    }
}
