package io.waypost.stage.internal;

import io.waypost.ErrorCode;
import io.waypost.WaypostException;
import io.waypost.text.Printable;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A kind of worker, as the operator has defined it. */
record Profile(String name, ProfileConfig config, Map<String, String> environment) {

    /** When a worker that has ended by itself is started again. */
    enum Restart {
        NEVER,
        ON_FAILURE,
        ALWAYS;

        static Restart parse(String text) {
            return Stream.of(values())
                    .filter(policy -> policy.name().equalsIgnoreCase(text.replace('-', '_')))
                    .findFirst()
                    .orElseThrow(() -> ErrorCode.CONFIGURATION.because(
                            "%s is not never, on-failure or always.".formatted(Printable.quote(text))));
        }
    }

    private static final Pattern PIECE = Pattern.compile("(?U)\"([^\"]*)\"|'([^']*)'|([^\\s\"']+)|(\\s+)|[\"']");

    /** Splits at spaces outside quotation marks. Nothing else is special, since no shell is involved. */
    static List<String> split(String arguments) {
        if (arguments.matches("(?sU)(.*[\\s=])?[\u2018\u201c].*")) {
            throw ErrorCode.CONFIGURATION.because("It has a curly quotation mark. Write \" or '.");
        }
        List<String> words = new ArrayList<>();
        boolean inWord = false;
        for (Matcher piece = PIECE.matcher(arguments); piece.find(); inWord = piece.group(4) == null) {
            if (!inWord && piece.group().startsWith("#")) {
                throw ErrorCode.CONFIGURATION.because(
                        "A comment needs a line of its own. If # starts an argument, quote it.");
            }
            if (piece.group(4) == null) {
                String text = Stream.of(piece.group(1), piece.group(2), piece.group(3))
                        .filter(Objects::nonNull)
                        .findFirst()
                        .orElseThrow(() -> ErrorCode.CONFIGURATION.because("A quotation mark is not closed."));
                words.add(inWord ? words.removeLast() + text : text);
            }
        }
        return words;
    }

    /** Whom its workers log in as. */
    String user() {
        return "stage:" + name;
    }

    boolean restartsAfter(boolean failure) {
        Restart policy = Restart.parse(config.restart());
        return policy == Restart.ALWAYS || (policy == Restart.ON_FAILURE && failure);
    }

    /** Relative paths start at {@code base}, and the command's at the directory. */
    ProcessBuilder toProcess(Path base) {
        Path directory = base.resolve(unquoted(config.directory()));
        String program = unquoted(config.command());
        List<String> command = new ArrayList<>(split(config.arguments()));
        command.add(0, program.contains("/") ? directory.resolve(program).toString() : program);
        return new ProcessBuilder(command).directory(directory.toFile());
    }

    /** Says why the process could not be started, where the system's own words are the same for several causes. */
    String explain(IOException failure, Path base) {
        ProcessBuilder process = toProcess(base);
        String program = process.command().getFirst();
        String cause;
        if (!process.directory().isDirectory()) {
            cause = "its directory %s does not exist".formatted(process.directory());
        } else if (!WaypostException.describe(failure).matches("(?s).*error(=|: )2\\b.*")) {
            cause = WaypostException.describe(failure);
        } else if (program.contains("/") && new File(program).exists()) {
            cause = "the interpreter in the first line of %s was not found. Are its line ends CRLF?".formatted(program);
        } else {
            cause = "there is no program %s%s"
                    .formatted(
                            program,
                            config.command().contains(" ") ? ". Its arguments belong in the key arguments" : "");
        }
        return cause.endsWith("?") ? cause : cause + ".";
    }

    /** A value needs no quotation marks, but people put them around one that has spaces. */
    static String unquoted(String value) {
        return value.replaceFirst("^([\"'])(.*)\\1$", "$2");
    }
}
