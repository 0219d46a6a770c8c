package io.waypost.itests;

import static org.assertj.core.api.Assertions.assertThat;

import io.waypost.client.Hub;
import io.waypost.client.Job;
import io.waypost.client.MessageQueue;
import io.waypost.client.PutOption;
import io.waypost.message.Message;
import io.waypost.queued.DeadLetter;
import io.waypost.queued.QueueSettings;
import io.waypost.store.StoreFolder;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Opens what a hub of each format left when it was killed: part in a table, and part in the log. Those files never change. */
class StoredFormatTest extends MqttClients {

    @TempDir
    Path directory;

    private void restartOn(String folder) throws Exception {
        hub.dataDirectory = directory;
        Path store = Files.createDirectories(hub.storeFolder().path());
        for (Path file :
                new StoreFolder(Path.of(getClass().getResource("/" + folder).toURI())).files()) {
            Files.copy(file, store.resolve(file.getFileName().toString()));
        }
        hub.restart();
    }

    @Test
    void formatOneOpensWithItsRetainedMessagesAndMqttSessions() throws Exception {
        restartOn("store-format-1-mqtt");

        RawMqtt valve = resume(4, "valve", true);
        valve.expect("62:0001");
        assertThat(valve.next().text()).isEqualTo("waiting");
        RawMqtt panel = resume(4, "panel", true);
        panel.write(panel.publishPacket(QOS_2 | DUP, "commands", 9, "released"));
        panel.expect("50:0009");
        panel.publish(QOS_1, "commands", "new");
        assertThat(valve.next().text()).isEqualTo("new");
        panel.subscribe("state", 1);
        assertThat(panel.next().text()).isEqualTo("closed");
    }

    @Test
    void formatOneOpensWhole() throws Exception {
        restartOn("store-format-1");
        Hub client = hub.connect("reader");
        MessageQueue jobs = client.queue("jobs");

        assertThat(QueueSettings.of(Jobs.describe(client, "jobs").group("settings")))
                .matches(settings ->
                        settings.description().equals("Stored in format 1") && settings.maxMessages() == 100);
        assertThat(Jobs.bodiesIn(jobs.group("slow")))
                .containsExactly("half settled", "rejected", "pausing", "leased", "keyed", "published", "delayed");
        Jobs fast = Jobs.of(jobs.group("fast"), 5);
        fast.next("leased", 2);
        Job keyed = fast.next("keyed", 1);
        assertThat(keyed.message())
                .isEqualTo(Message.builder()
                        .attribute("bytes", new byte[] {1})
                        .attribute("n", 7)
                        .contentType("text/plain")
                        .text("keyed")
                        .build());
        assertThat(keyed.sender().name()).isEqualTo("maker");
        assertThat(fast.next("published", 1).topic()).contains("plant/boiler");
        assertThat(Jobs.take(jobs.deadLetters()).deadLetter()).contains(new DeadLetter("fast", "not an image", 1));
        assertThat(jobs.put(Message.EMPTY, PutOption.key("order-1")).join()).isFalse();
        client.publishConfirmed(
                        "plant/pump",
                        Message.builder().attribute("celsius", 40).text("new").build())
                .join();
        fast.next("new", 1);
        assertThat(client.mailbox("admin/notes").pop().orElseThrow().message().text())
                .isEqualTo("mail");
        assertThat(Jobs.describe(client, "held").bool("paused")).isTrue();
        assertThat(QueueSettings.of(Jobs.describe(client, "scratch").group("settings"))
                        .isInMemory())
                .isTrue();
    }
}
