package io.waypost.cli.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.waypost.ErrorCode;
import io.waypost.WaypostException;
import io.waypost.cli.Terminal;
import io.waypost.cli.TypedLines;
import io.waypost.cli.Verb;
import io.waypost.cli.Verbs;
import io.waypost.cli.internal.demo.Demo;
import io.waypost.client.Connector;
import io.waypost.client.Hub;
import io.waypost.client.Waypost;
import io.waypost.message.Message;
import io.waypost.text.Printable;
import io.waypost.transport.Address;
import io.waypost.wire.Installation;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.ServiceLoader;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.ParameterException;

/** The program behind {@code bin/waypost}. */
@Command(
        name = "waypost",
        description = "Talks to a Waypost hub.",
        synopsisSubcommandLabel = "VERB",
        commandListHeading = "%nVerbs (each takes --help):%n",
        exitCodeListHeading = "%nExit codes:%n",
        exitCodeList = {
            "0:Success",
            "1:Another failure",
            "2:Usage, or input that is malformed or over a limit",
            "3:Configuration",
            "4:Connection",
            "5:Login or permission",
            "6:Time-out",
            "7:The peer, queue or owner of a mailbox is absent, or the peer is ambiguous",
            "8:The queue or the disk is full"
        })
public final class Main implements Terminal {

    @Mixin
    private final HubOptions options;

    private final Map<String, String> environment;
    private final InputStream in;
    private final OutputStream out;
    private final PrintWriter err;
    private final boolean screen;
    private @Nullable TypedLines typed;

    public Main(
            Installation local,
            Map<String, String> environment,
            InputStream in,
            OutputStream out,
            OutputStream err,
            boolean screen) {
        this.environment = environment;
        this.options = new HubOptions(local, this::variable);
        this.in = in;
        this.out = out;
        this.err = new PrintWriter(err, true, UTF_8);
        this.screen = screen;
    }

    @SuppressWarnings("SystemConsoleNull") // It is null off a terminal on the JDKs that Karaf runs on.
    public static void main(String... arguments) {
        Installation local = new Installation(Path.of(System.getProperty("waypost.etc", "etc")));
        // Unlike System.out, this stream reports that its reader has gone.
        OutputStream out = new FileOutputStream(FileDescriptor.out);
        System.exit(
                new Main(local, System.getenv(), System.in, out, System.err, System.console() != null).run(arguments));
    }

    /** Returns the exit code. */
    public int run(String... arguments) {
        CommandLine command = new CommandLine(this);
        List<Verb> verbs = Stream.concat(
                        Verbs.shared().stream().map(Supplier::get),
                        Stream.of(new Work(), new Bench(), new Demo(), new Control(this::connectTo)))
                .toList();
        // Describing every verb to picocli takes longer than sending a message does.
        List<Verb> named = verbs.stream()
                .filter(verb -> arguments.length > 0
                        && verb.getClass().getAnnotation(Command.class).name().equals(arguments[0]))
                .toList();
        (named.isEmpty() ? verbs : named).forEach(command::addSubcommand);
        if (named.isEmpty()) {
            ServiceLoader.load(Verb.class).forEach(command::addSubcommand);
        }
        Verbs.configure(command).setOut(new PrintWriter(out, true, UTF_8)).setErr(err);
        try {
            CommandLine.ParseResult parsed = command.parseArgs(arguments);
            if (CommandLine.printHelpIfRequested(parsed)) {
                return 0;
            }
            if (!parsed.hasSubcommand()) {
                command.usage(err);
                return exitCode(ErrorCode.INVALID);
            }
            ((Verb) parsed.subcommand().commandSpec().userObject()).run(this);
            return 0;
        } catch (ParameterException e) {
            boolean unknownVerb = e instanceof CommandLine.UnmatchedArgumentException
                    && e.getCommandLine().getParent() == null;
            return fail(
                    ErrorCode.INVALID,
                    Verbs.explain(e)
                            + (unknownVerb
                                    ? " Those that manage users, pause queues or back up are in Karaf's shell, as is hub-connect; here, use control."
                                    : ""));
        } catch (WaypostException e) {
            return fail(e.code(), e.getMessage());
        } catch (IOException | InterruptedException e) {
            // A reader such as head has all that it wants.
            return "Broken pipe".equals(e.getMessage()) ? 0 : fail(ErrorCode.FAILED, WaypostException.describe(e));
        }
    }

    private int fail(ErrorCode code, String sentence) {
        note("waypost: " + sentence);
        return exitCode(code);
    }

    private static int exitCode(ErrorCode code) {
        return switch (code) {
            case FAILED, UNKNOWN_ACTION, DECLINED -> 1;
            case INVALID, LIMIT -> 2;
            case CONFIGURATION -> 3;
            case CLOSED, PROTOCOL, UNAVAILABLE, TOO_SLOW, SHUTDOWN, DISCONNECTED, UNVERIFIED -> 4;
            case LOGIN_FAILED, DENIED -> 5;
            case TIMEOUT -> 6;
            case UNDELIVERABLE, AMBIGUOUS, NOT_FOUND -> 7;
            case FULL -> 8;
        };
    }

    @Override
    public InputStream in() {
        return in;
    }

    @Override
    public OutputStream out() {
        return out;
    }

    @Override
    public void note(String line) {
        err.println(Printable.escape(line));
    }

    @Override
    public Optional<String> readLine(String prompt) throws IOException {
        err.print(prompt);
        err.flush();
        if (typed == null) {
            typed = new TypedLines(in);
        }
        Optional<String> line = typed.next();
        if (!screen || line.isEmpty()) {
            err.println();
        }
        return line;
    }

    @Override
    public boolean isScreen() {
        return screen;
    }

    @Override
    public Optional<String> variable(String name) {
        return Optional.ofNullable(environment.get(name)).filter(value -> !value.isEmpty());
    }

    @Override
    public Hub connect(String name, Message attributes) {
        Connector connector = Waypost.client(name);
        attributes.attributes().forEach(connector::attribute);
        return options.connect(connector);
    }

    private Hub connectTo(Address address) {
        return options.connectTo(address, Waypost.client("waypost control"));
    }
}
