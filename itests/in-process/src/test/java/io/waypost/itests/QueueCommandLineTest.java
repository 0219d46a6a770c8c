package io.waypost.itests;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.waypost.client.Hub;
import io.waypost.client.MessageQueue;
import io.waypost.client.PutOption;
import io.waypost.message.Message;
import io.waypost.queued.Entry;
import io.waypost.queued.QueueSettings;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class QueueCommandLineTest {

    @RegisterExtension
    final TestHub hub = TestHub.withQueues();

    @TempDir
    Path folder;

    private Hub client;
    private MessageQueue jobs;

    @BeforeEach
    void connect() {
        client = hub.connect("client");
        jobs = client.queue("jobs");
    }

    private Run run(String... arguments) {
        return Run.of(hub, arguments);
    }

    private Run runWith(String input, String... arguments) {
        return new Run(hub, Map.of(), input.getBytes(UTF_8), null, arguments);
    }

    @Test
    void takePrintsWhatPutStoredAndTakesNoMoreThanItsCount() {
        assertThat(run("put", "jobs", "first", "-a", "width=64").succeeds()).isEqualTo("1 confirmed\n");
        assertThat(runWith("\uFEFFa\r\n\r\nc", "put", "jobs", "--lines").succeeds())
                .isEqualTo("3 confirmed\n");

        assertThat(run("take", "jobs", "--where", "width = 64", "--count", "1", "--json")
                        .succeeds())
                .startsWith("{\"attempt\":1,")
                .endsWith("\"body\":\"first\"}\n");
        assertThat(run("take", "jobs", "--count", "2").succeeds()).isEqualTo("a\n\n");
        Jobs.of(jobs, 1).next("c", 1);
        run("take", "jobs", "--count", "1", "--timeout", "0.2").fails(6, "0 of 1");
    }

    @Test
    void putSaysHowManyWereConfirmedWhenItFailsPartWay() {
        run("queue-create", "jobs", "--max-messages", "37").succeeds();

        Run put = runWith(String.join("\n", Jobs.numbers(100)), "put", "jobs", "--lines");

        put.fails(8, "is full");
        assertThat(put.out.toString(UTF_8)).isEqualTo("37 confirmed\n");
        assertThat(Jobs.bodiesIn(jobs)).isEqualTo(Jobs.numbers(37));
        Run bad = runWith("{\"a\": 1}\n{oops\n", "put", "other", "--json-lines");
        bad.fails(2, "Line 2");
        assertThat(bad.out.toString(UTF_8)).isEqualTo("1 confirmed\n");
    }

    @Test
    void aRepeatedPutWithAKeyStoresOnlyTheLinesThatAreNew() {
        runWith("a\nb\n", "put", "jobs", "--lines", "--idempotency-key", "run").succeeds();

        assertThat(runWith("a\nb\nc\n", "put", "jobs", "--lines", "--idempotency-key", "run")
                        .succeeds())
                .isEqualTo("3 confirmed, of which 2 had been stored before\n");
        assertThat(Jobs.bodiesIn(jobs)).containsExactly("a", "b", "c");
    }

    @Test
    void takeAcknowledgesNothingThatItCouldNotWrite() {
        Jobs.put(jobs, "a", "b");
        OutputStream full = new OutputStream() {
            @Override
            public void write(int value) throws IOException {
                throw new IOException("No space left on device");
            }
        };

        new Run(hub, Map.of(), new byte[0], full, "take", "jobs").fails(1, "No space left");

        Jobs next = Jobs.of(jobs, 2);
        next.next("a", 1);
        next.next("b", 1);
    }

    @Test
    void workAcknowledgesOnExitZeroAndOtherwiseRetriesAndGivesUp() throws IOException {
        run("queue-create", "jobs", "--max-attempts", "2", "--back-off", "50ms").succeeds();
        Jobs.put(jobs, "good $(touch x)", "bad");
        Path log = folder.resolve("log");
        run("work", "jobs", "--", folder.resolve("absent").toString()).fails(2, "No message was used up");

        run(
                        "work",
                        "jobs",
                        "--count",
                        "3",
                        "--",
                        "sh",
                        "-c",
                        "body=$(cat); echo \"$body $WAYPOST_ATTEMPT\" >> \"$0\"; [ \"$body\" != bad ] || exit 3",
                        log.toString())
                .succeeds();

        assertThat(Files.readAllLines(log)).containsExactly("good $(touch x) 1", "bad 1", "bad 2");
        assertThat(run("queue-browse", "jobs/dead").succeeds())
                .endsWith("  admin  (dead for default at attempt 2: The command exited with 3.)  bad\n");
        assertThat(run("queue-replay", "jobs").succeeds()).isEqualTo("Replayed 1 message to the queue \"jobs\".\n");
        assertThat(Jobs.bodiesIn(jobs)).containsExactly("bad");
        assertThat(jobs.deadLetters().size()).isZero();
    }

    @Test
    void workThatTimesOutFinishesItsMessageAndLeavesTheNext() {
        Jobs.put(jobs, "a", "b");

        run("work", "jobs", "--timeout", "0.5", "--", "sleep", "2").succeeds();

        Jobs.of(jobs, 2).next("b", 1);
    }

    @Test
    void slipsOfTheFingerAreNamed() {
        runWith("piped\n", "put", "jobs").fails(2, "Give --lines or --stdin");
        run("put", "jobs", "a", "--key", "k").fails(2, "--idempotency-key");
        run("queue-import", "jobs.jsonl").fails(2, "Name the queue first");
        run("take", "jbos", "--count", "0")
                .says("taking from jbos, a new queue")
                .succeeds();
        run("take", "jbos", "--count", "0", "--group", "defualt")
                .says("taking from jbos in the new group defualt")
                .succeeds();

        runWith("two\nlines", "put", "jobs", "--stdin").succeeds();
        assertThat(Jobs.bodiesIn(jobs)).containsExactly("two\nlines");
    }

    @Test
    void tellPromptsAndInboxEmptiesTheMailbox() {
        run("tell", "admin", "one").succeeds();
        assertThat(runWith("say (location unitA 11 9)\nQUIT\nsay never\n", "tell", "admin")
                        .succeeds())
                .isEqualTo("sent: (location unitA 11 9)\n");
        runWith("hello\n", "tell", "admin").fails(2, "give --lines");
        run("tell", "nobody", "x").fails(7, "has no owner");
        assertThat(run("mailbox-list").succeeds()).containsPattern("admin +2 ");
        String peeked = run("inbox", "admin", "--peek").succeeds();

        assertThat(run("inbox", "admin").succeeds())
                .isEqualTo(peeked)
                .matches("\\S+Z  admin  one\n\\S+Z  admin  \\(location unitA 11 9\\)\n");

        Run following =
                run("inbox", "admin", "--follow", "--count", "1", "--json").says("following");
        client.mailbox("admin").tell(Message.ofText("new"));
        assertThat(following.succeeds()).contains("\"body\":\"new\"");
        assertThat(run("inbox", "admin").succeeds()).isEmpty();
        run("tell", "admin/old", "unread").succeeds();
        assertThat(run("mailbox-delete", "admin/old", "--yes").succeeds()).endsWith("with 1 message.\n");
    }

    @Test
    void listsShowDepthConsumersAndBindings() {
        run("queue-create", "jobs", "--description", "Images", "--group", "audit")
                .succeeds();
        run("queue-bind", "jobs", "img/#", "--where", "w > 1").succeeds();
        Jobs.put(jobs, "a", "b");
        Jobs.of(jobs, 1).next();

        assertThat(run("queue-list").succeeds())
                .containsPattern("jobs +2 +1 +0 +\\d+s +1 +2 +0 +0 +running +img/# where w > 1 +Images");
        assertThat(run("queue-groups", "jobs").succeeds())
                .containsPattern("audit +2 +0 ")
                .containsPattern("default +2 +1 ");
        run("queue-unbind", "jobs", "img/+").fails(7, "no such binding");
        run("queue-groups", "absent").fails(7, "There is no queue");
    }

    @Test
    void whatDestroysAsksFirst() {
        jobs.create(QueueSettings.DEFAULTS, "audit");
        Jobs.put(jobs, "a", "b");

        run("queue-purge", "jobs").fails(2, "Give --yes");
        runWith("no\n", "queue-delete", "jobs").fails(1, "Delete the queue \"jobs\" with its 2 messages?");
        run("queue-group-delete", "jobs", "audit").fails(2, "Give --yes");
        assertThat(jobs.size()).isEqualTo(2);

        run("queue-group-delete", "jobs", "audit", "--yes").succeeds();
        assertThat(runWith("y\n", "queue-purge", "jobs").succeeds()).contains("of 2 messages");
        run("queue-delete", "jobs", "-y").succeeds();
        assertThat(run("queue-list", "--json").succeeds()).doesNotContain("jobs");
    }

    @Test
    void anExportMovesAQueueExactly() throws IOException {
        Message awkward = Message.builder()
                .attributes(Map.of(
                        "bytes",
                        new byte[] {1},
                        "nan",
                        Double.NaN,
                        "whole",
                        1.0,
                        "nested",
                        Map.of("list", List.of(1, "a"))))
                .contentType("image/png")
                .body(new byte[] {-1, 0, '\n'})
                .build();
        Hub ann = hub.connectAs("ann", "ann", "application");
        ann.queue("jobs").put(awkward, PutOption.timeToLive(Duration.ofDays(2))).join();
        jobs.put(Message.ofText("later"), PutOption.delay(Duration.ofDays(1)));
        jobs.putAll(Jobs.numbers(5000).stream().map(Message::ofText).toList()).join();
        Path file = folder.resolve("my jobs.jsonl");

        assertThat(run("queue-export", "jobs", file.toString()).succeeds()).startsWith("Exported 5002 messages");
        Files.writeString(file, "\uFEFF" + Files.readString(file).replace("\n", "\r\n") + "\r\n");
        run("queue-import", "copy", file.toString()).succeeds();

        List<Entry> copied = client.queue("copy").browse().toList();
        assertThat(copied).isEqualTo(jobs.browse().toList());
        assertThat(copied.stream().map(Entry::stamp).toList())
                .isEqualTo(jobs.browse().map(Entry::stamp).toList());
        assertThat(copied.get(0).stamp().sender().user()).isEqualTo("ann");
        run("queue-export", "jobs", file.toString()).fails(2, "Replace");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "{\"bdy\": \"a\"}|\"bdy\" is not a field",
                "{\"body\": 1}|\"body\" must be text",
                "{\"due\": \"soon\"}|is not a time",
                "{\"body\"|Bad JSON",
                "{\"headBase64\": \"/w==\"}|runs past"
            })
    void anImportWithABadLineAddsNothing(String line, String cause) throws IOException {
        Path file = Files.writeString(folder.resolve("in.jsonl"), "{\"body\": \"fine\"}\n".repeat(20_000) + line);

        Run run = run("queue-import", "jobs", file.toString());

        run.fails(2, cause);
        assertThat(run.err.toString(UTF_8)).contains("Line 20001", "Nothing is confirmed");
        assertThat(jobs.size()).isZero();
    }
}
