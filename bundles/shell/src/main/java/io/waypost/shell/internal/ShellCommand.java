package io.waypost.shell.internal;

import io.waypost.ErrorCode;
import io.waypost.WaypostException;
import io.waypost.cli.Report;
import io.waypost.cli.Verb;
import io.waypost.cli.Verbs;
import io.waypost.text.Printable;
import java.io.IOException;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;
import org.apache.karaf.shell.api.console.Completer;
import org.apache.karaf.shell.api.console.Parser;
import org.apache.karaf.shell.api.console.Session;
import org.apache.karaf.shell.support.CommandException;
import org.jspecify.annotations.Nullable;
import org.osgi.framework.BundleContext;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ParameterException;

/** Presents a {@link Verb} to Karaf's shell, with a fresh instance for each run. */
final class ShellCommand implements org.apache.karaf.shell.api.console.Command {

    static final String SCOPE = "waypost";

    private final Supplier<Verb> verbs;
    private final BundleContext context;
    private final Command about;

    ShellCommand(Supplier<Verb> verbs, BundleContext context) {
        this.verbs = verbs;
        this.context = context;
        this.about = verbs.get().getClass().getAnnotation(Command.class);
    }

    CommandLine parser() {
        return Verbs.configure(new CommandLine(verbs.get())).setCommandName(SCOPE + ":" + getName());
    }

    @Override
    public String getScope() {
        return SCOPE;
    }

    @Override
    public String getName() {
        return about.name();
    }

    @Override
    public String getDescription() {
        return about.description()[0];
    }

    @Override
    public Completer getCompleter(boolean scoped) {
        return new Completion(this, scoped, context);
    }

    @Override
    public @Nullable Parser getParser() {
        return null;
    }

    @Override
    public @Nullable Object execute(Session session, List<Object> arguments)
            throws CommandException, InterruptedException {
        CommandLine parser = parser();
        try (ShellTerminal terminal = new ShellTerminal(context, session)) {
            if (arguments.stream().anyMatch(Objects::isNull)) {
                throw ErrorCode.INVALID.because(
                        "The shell read an argument as null or as an unset variable. Put it in single quotes.");
            }
            if (parser.parseArgs(arguments.stream().map(String::valueOf).toArray(String[]::new))
                    .isUsageHelpRequested()) {
                Report.println(
                        terminal,
                        parser.getUsageMessage(CommandLine.Help.Ansi.OFF).stripTrailing());
            } else {
                parser.<Verb>getCommand().run(terminal);
            }
            return null;
        } catch (ParameterException e) {
            throw new CommandException(Printable.escape(Verbs.explain(e)));
        } catch (WaypostException | IOException e) {
            throw new CommandException(Printable.escape(WaypostException.describe(e)));
        }
    }
}
