package io.waypost.cli.internal;

import io.waypost.ErrorCode;
import io.waypost.WaypostException;
import io.waypost.cli.Report;
import io.waypost.cli.Terminal;
import io.waypost.cli.Verb;
import io.waypost.client.Hub;
import io.waypost.text.Printable;
import io.waypost.text.TextFiles;
import io.waypost.transport.Address;
import io.waypost.wire.Trust;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Makes and removes the links of any hubs, from outside them. */
@Command(
        name = "control",
        description =
                "Links a hub with another, or removes a link. The --link options say how the one logs in to the other.",
        customSynopsis = {
            "waypost control ADDRESS connect ID ADDRESS [COST] [OPTIONS]",
            "       waypost control ADDRESS disconnect ID [OPTIONS]",
            "       waypost control -f FILE [OPTIONS]"
        },
        footerHeading = "%nExample:%n",
        footer =
                "  control ka:localhost:4144 connect hq tls:hq.example.com:4145 --link-user north --link-password-file north.password")
final class Control implements Verb {

    private static final int MISTAKES_SHOWN = 20;

    /** {@code place} is what its result and any mistake start with. */
    private record Step(String place, Address at, LinkChange change) {}

    @Parameters(paramLabel = "WORD", hidden = true)
    private List<String> words = new ArrayList<>();

    @Option(
            names = {"-f", "--file"},
            paramLabel = "FILE",
            description =
                    "Has a command on each line, the hub's address first. Nothing is done unless all are well-formed.")
    private @Nullable Path file;

    @Option(names = "--link-user", paramLabel = "USER", description = "The link's user on the other hub.")
    private @Nullable String user;

    @Option(names = "--link-password-file", paramLabel = "FILE", description = "Has that user's password.")
    private @Nullable Path passwordFile;

    @Option(names = "--link-ca", paramLabel = "FILE", description = "The PEM authority of the other hub's certificate.")
    private @Nullable Path authority;

    @Option(
            names = "--link-hub-key",
            paramLabel = "KEY",
            description = "The other hub's etc/waypost-hub.pub, or the text in it.")
    private @Nullable String hubKey;

    @Option(
            names = "--link-role",
            paramLabel = "ROLE",
            description = "What the other hub may do on the one that dials. Default: hub.")
    private @Nullable String role;

    @Option(names = "--link-plaintext", description = "Lets the link go beyond loopback without TLS.")
    private boolean plaintext;

    private final Function<Address, Hub> hubs;

    Control(Function<Address, Hub> hubs) {
        this.hubs = hubs;
    }

    @Override
    public void run(Terminal terminal) throws IOException {
        if (words.isEmpty() == (file == null)) {
            throw ErrorCode.INVALID.because("Give either a command or -f FILE. See waypost control --help.");
        }
        List<Step> steps = file == null ? List.of(parse("", words)) : read(file);
        Map<String, Object> login =
                new LinkLogin(user, passwordFile, authority, hubKey, role, plaintext).read(terminal);
        List<WaypostException> failures = new ArrayList<>();
        Map<Address, Hub> open = new HashMap<>();
        try {
            for (Step step : steps) {
                try {
                    checkPasswordStaysSecret(step);
                    Report.println(terminal, step.place + step.change.make(open.computeIfAbsent(step.at, hubs), login));
                } catch (WaypostException e) {
                    if (file == null) {
                        throw e;
                    }
                    failures.add(e);
                    Report.println(terminal, step.place + "Failed. " + Printable.escape(e.getMessage()));
                }
            }
        } finally {
            open.values().forEach(Hub::close);
        }
        if (!failures.isEmpty()) {
            throw failures.getFirst()
                    .code()
                    .because("%d of %d commands failed.".formatted(failures.size(), steps.size()));
        }
    }

    private void checkPasswordStaysSecret(Step step) {
        if (passwordFile != null && step.change.address() != null && !Trust.isConfidential(step.at)) {
            throw ErrorCode.CONFIGURATION.because(
                    "The link's password would go to %s unencrypted. Use that hub's tls address, or waypost:hub-connect in its shell."
                            .formatted(step.at));
        }
    }

    private static Step parse(String place, List<String> words) {
        return new Step(place, Address.parse(words.getFirst()), LinkChange.parse(words.subList(1, words.size())));
    }

    private static List<Step> read(Path file) {
        List<Step> steps = new ArrayList<>();
        List<String> mistakes = new ArrayList<>();
        List<String> lines = TextFiles.read(file).lines().toList();
        for (int i = 0; i < lines.size(); i++) {
            List<String> words = Stream.of(lines.get(i).split("(?U)[\\s\uFEFF]+"))
                    .filter(word -> !word.isEmpty())
                    .takeWhile(word -> !word.startsWith("#"))
                    .toList();
            try {
                if (!words.isEmpty()) {
                    steps.add(parse("Line %d, %s: ".formatted(i + 1, Address.parse(words.getFirst())), words));
                }
            } catch (WaypostException e) {
                mistakes.add("Line %d: %s".formatted(i + 1, e.getMessage()));
            }
        }
        if (!mistakes.isEmpty()) {
            throw ErrorCode.INVALID.because("%s has %s, so nothing was done. %s"
                    .formatted(
                            file,
                            mistakes.size() == 1 ? "a mistake" : mistakes.size() + " mistakes",
                            mistakes.stream().limit(MISTAKES_SHOWN).collect(Collectors.joining(" "))));
        }
        if (steps.isEmpty()) {
            throw ErrorCode.INVALID.because("%s has no commands.".formatted(file));
        }
        return steps;
    }
}
