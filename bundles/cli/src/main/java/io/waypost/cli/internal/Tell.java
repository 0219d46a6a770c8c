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
        if (hasBody() || readsLines()) {
            store(terminal, "waypost tell", null, hub -> hub.mailbox(mailbox)::tellAll);
            return;
        }
        Message given = toMessage();
        try (Hub hub = terminal.connect("waypost tell", Message.EMPTY)) {
            long told = 0;
            long misunderstood = 0;
            for (String line = next(terminal); !line.strip().equalsIgnoreCase("quit"); line = next(terminal)) {
                Matcher say = SAY.matcher(line);
                if (say.matches()) {
                    Terminal.await(hub.mailbox(mailbox)
                            .tell(given.withBody(Utf8.encode(say.group(1))), options(null, ++told)));
                    Report.println(terminal, "sent: " + Printable.escape(say.group(1)));
                } else if (!line.isBlank()) {
                    misunderstood++;
                    terminal.note("Type \"say\" and a message, or \"quit\". %s was not sent."
                            .formatted(Printable.quote(line)));
                }
            }
            if (misunderstood > 0 && !terminal.isScreen()) {
                throw ErrorCode.INVALID.because(
                        "%d lines did not start with \"say\". To send each line as it is, give --lines."
                                .formatted(misunderstood));
            }
        }
    }

    private String next(Terminal terminal) throws IOException {
        return terminal.readLine(mailbox + "> ").orElse("quit");
    }
}
