package io.waypost.benchmarks;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import org.junit.jupiter.api.Test;
import picocli.CommandLine;

class ComparisonIT {

    /** Only that the benchmark works: how fast either system is has no place in a test. */
    @Test
    void measuresBothSystemsAndPrintsTheirRatio() {
        assumeTrue(NatsServer.isInstalled(), "nats-server is not installed");
        StringWriter table = new StringWriter();

        new CommandLine(new Comparison(new PrintWriter(table, true)))
                .execute(
                        "--rounds=1",
                        "--millis=200",
                        "--idle=50",
                        "--only=^16 B, 1 to 10$|^128 B, one at|requests, 100|idle");

        assertThat(table.toString())
                .containsPattern("\\| 128 B requests, 100 in flight \\| [\\d.]+ M/s .* \\| [\\d.]+ \\| 2.0")
                .containsPattern("50 idle connections take -?[\\d.]+ KiB")
                .containsPattern("\\| 16 B, 1 to 10 \\| [\\d.]+ M/s .* \\| [\\d.]+ M/s .* \\| [\\d.]+ \\| 3.0")
                .containsPattern(
                        "\\| 128 B, one at a time, p99 \\| [\\d,]+ us .* \\| [\\d,]+ us .* \\| [\\d.]+ \\| 1.0");
    }

    @Test
    void checksAndMeasuresQueuesBesideBothPeersAndABacklog() {
        assumeTrue(NatsServer.isInstalled(), "nats-server is not installed");
        StringWriter table = new StringWriter();

        new CommandLine(new Comparison(new PrintWriter(table, true)))
                .execute("--rounds=1", "--millis=100", "--backlog=40000", "--only=^queue(, 128 B, 2| backlog|d calls)");

        assertThat(table.toString())
                .containsPattern("queue, 128 B, 2,000 in flight( \\| [\\d.,]+ k/s \\(.*?\\)){3} \\| [\\d.]+ \\| 2.0")
                .containsPattern("queued calls, .* \\| [\\d.]+ \\| none")
                .containsPattern("Drain \\| [\\d.]+ M/s");
    }

    @Test
    void checksAndMeasuresFiltersThroughTheHubAndBesideEventRuler() {
        assumeTrue(NatsServer.isInstalled(), "nats-server is not installed");
        StringWriter table = new StringWriter();

        new CommandLine(new Comparison(new PrintWriter(table, true)))
                .execute("--rounds=1", "--millis=50", "--only=in ten|prefix, 1,000$");

        assertThat(table.toString())
                .containsPattern("one event in ten matches \\| [\\d.]+ M/s .* \\| [\\d.]+ M/s .* \\| [\\d.]+ \\| 0.33")
                .containsPattern("range and prefix, 1,000 \\| 0.8( \\| [\\d.]+( [kM])?){3} \\| [\\d.,]+ \\| 2")
                .containsPattern("a filter takes -?\\d+ bytes");
    }

    @Test
    void checksAndMeasuresALinkBesideRoutedServersAndDatagramsBesideAStream() {
        assumeTrue(NatsServer.isInstalled(), "nats-server is not installed");
        StringWriter table = new StringWriter();

        new CommandLine(new Comparison(new PrintWriter(table, true)))
                .execute("--rounds=1", "--millis=100", "--only=one link, 128 B$|udp, 128 B, 1");

        assertThat(table.toString())
                .containsPattern("overlay, one link, 128 B( \\| [\\d.]+ M/s \\(.*?\\)){2} \\| [\\d.]+ \\| 2.0")
                .containsPattern("udp, 128 B, 1 to 1( \\| [\\d.]+ M/s \\(.*?\\)){2} \\| [\\d.]+ \\| none");
    }

    @Test
    void checksAndMeasuresTlsTheContainerAndAJobOfTheSurvey() {
        assumeTrue(NatsServer.isInstalled(), "nats-server is not installed");
        StringWriter table = new StringWriter();

        new CommandLine(new Comparison(new PrintWriter(table, true)))
                .execute(
                        "--rounds=1",
                        "--millis=100",
                        "--only=^tls, 16|container.* 1$|beside NATS|100 publishers|allocation|survey, telling");

        assertThat(table.toString())
                .containsPattern("tls, 16 B, 1 to 1( \\| [\\d.]+ M/s \\(.*?\\)){2} \\| [\\d.]+ \\| 2.0")
                .containsPattern("in the container, 128 B, 1 to 1( \\| [\\d.]+ M/s \\(.*?\\)){3} \\| [\\d.]+ \\| 5.0")
                .containsPattern("mqtt beside NATS, QoS 0, 1 to 1( \\| [\\d.,]+ k/s \\(.*?\\)){2} \\| [\\d.]+ \\| 1.0")
                .containsPattern("in all, p99( \\| [\\d,]+ us \\(.*?\\)){2} \\| [\\d.]+ \\| 1.0")
                .containsPattern("allocates [\\d.]+ bytes a message")
                .containsPattern("100 mailboxes( \\| [\\d,]+ ms){2} \\| [\\d.]+");
    }

    @Test
    void checksAndMeasuresMqttBesideBothPeers() {
        assumeTrue(
                NatsServer.isInstalled() && Files.exists(MqttLoad.MOSQUITTO),
                "nats-server or mosquitto is not installed");
        StringWriter table = new StringWriter();

        new CommandLine(new Comparison(new PrintWriter(table, true)))
                .execute("--rounds=1", "--millis=100", "--only=^mqtt.*persistent");

        assertThat(table.toString())
                .containsPattern("persistent session( \\| [\\d.,]+ k/s \\(.*?\\)){3} \\| [\\d.]+ \\| 2.0");
    }

    @Test
    void checksAndMeasuresAQueueOnKafkaBesideKafkasOwnClients() {
        StringWriter table = new StringWriter();

        new CommandLine(new Comparison(new PrintWriter(table, true)))
                .execute("--rounds=1", "--millis=100", "--only=^kafka, 128 B, 2");

        assertThat(table.toString())
                .containsPattern("kafka, 128 B, 2,000 in flight( \\| [\\d.,]+ k/s \\(.*?\\)){2} \\| [\\d.]+ \\| 0.70");
    }
}
