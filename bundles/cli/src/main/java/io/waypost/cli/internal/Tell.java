package io.waypost.cli.internal;

import io.waypost.ErrorCode;
import io.waypost.cli.Report;
import io.waypost.cli.Terminal;
import io.waypost.client.Hub;
import io.waypost.message.Message;
import io.waypost.queued.QueueNames;
import io.waypost.text.Printable;
import io.waypost.text.Utf8;
import java.io.IOException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

/** Leaves messages in a mailbox. */
@Command(
        name = "tell",
        description = "Leaves a message in a user's mailbox. With no text it prompts for \"say TEXT\" and \"quit\".",
        footerHeading = "%nExamples:%n",
        footer = {"  tell ann 'the boiler is fixed'", "  tell ann/alarms"})
public final class Tell extends StoringVerb {

    private static final Pattern SAY = Pattern.compile("(?is)\\s*say\\s(.*)");

    @Parameters(index = "0", paramLabel = "MAILBOX", description = "A user's name, or a name below that.")
    private String mailbox = "";

    @Override
    public void run(Terminal terminal) throws IOException {
        QueueNames.checkMailbox(mailbox);
        if (isGivenMessages()) {
            store(terminal, "waypost tell", null, hub -> hub.mailbox(mailbox)::tellAll);
            return;
        }
        Message given = toMessage();
        try (Hub hub = terminal.connect("waypost tell", Message.EMPTY)) {
            long told = 0;
            boolean misunderstood = false;
            for (String line = next(terminal); !line.strip().equalsIgnoreCase("quit"); line = next(terminal)) {
                Matcher say = SAY.matcher(line);
                if (say.matches()) {
                    boolean isNew = Terminal.await(hub.mailbox(mailbox)
                            .tell(given.withBody(Utf8.encode(say.group(1))), options(null, ++told)));
                    Report.println(terminal, (isNew ? "sent: " : "sent before: ") + Printable.escape(say.group(1)));
                } else if (!line.isBlank()) {
                    misunderstood = true;
                    terminal.note("Type \"say\" and a message, or \"quit\". %s was not sent."
                            .formatted(Printable.quote(line)));
                }
            }
            if (misunderstood && !terminal.isScreen()) {
                throw ErrorCode.INVALID.because(
                        "Not every line started with \"say\". To send each as it is, give --lines.");
            }
        }
    }

    private String next(Terminal terminal) throws IOException {
        return terminal.readLine(mailbox + "> ").orElse("quit");
    }
}
