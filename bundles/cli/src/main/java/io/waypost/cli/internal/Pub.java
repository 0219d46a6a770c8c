package io.waypost.cli.internal;

import io.waypost.cli.Terminal;
import io.waypost.topic.TopicName;
import java.io.IOException;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Publishes one message, or one for each line of input. */
@Command(
        name = "pub",
        description = "Publishes messages, and succeeds once the hub has them all.",
        footerHeading = "%nExamples:%n",
        footer = {
            "  pub plant/boiler/temperature 'too hot' -a celsius=31.5 -a site=north",
            "  pub logs/web --lines < access.log",
            "  echo '{\"celsius\": 31.5}' | pub plant/boiler/temperature --json-lines"
        })
public final class Pub extends SendingVerb {

    @Parameters(index = "0", paramLabel = "TOPIC", description = "Levels joined by /.")
    private String topic = "";

    @Option(
            names = "--retain",
            description = "Has the hub keep the message as the topic's latest. An empty one clears it.")
    private boolean retain;

    @Override
    public void run(Terminal terminal) throws IOException {
        TopicName.encode(topic);
        send(
                terminal,
                "waypost pub",
                hub -> retain
                        ? message -> Terminal.await(hub.retain(topic, message))
                        : message -> hub.publish(topic, message));
    }
}
