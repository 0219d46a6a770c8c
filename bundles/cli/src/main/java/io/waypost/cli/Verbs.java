package io.waypost.cli;

import io.waypost.WaypostException;
import io.waypost.cli.internal.ActionList;
import io.waypost.cli.internal.Ask;
import io.waypost.cli.internal.CallAction;
import io.waypost.cli.internal.ClientDisconnect;
import io.waypost.cli.internal.ClientList;
import io.waypost.cli.internal.Discover;
import io.waypost.cli.internal.Listen;
import io.waypost.cli.internal.Pub;
import io.waypost.cli.internal.Send;
import io.waypost.cli.internal.StageVerbs;
import io.waypost.cli.internal.Status;
import io.waypost.cli.internal.Sub;
import io.waypost.cli.internal.SubscriptionList;
import io.waypost.cli.internal.Who;
import io.waypost.text.Printable;
import java.time.Duration;
import java.util.List;
import java.util.function.Supplier;
import picocli.CommandLine;
import picocli.CommandLine.ParameterException;

/** The verbs that work in both places, and the one way in which all are parsed. */
public final class Verbs {

    private Verbs() {}

    public static List<Supplier<Verb>> shared() {
        return List.of(
                Pub::new,
                Sub::new,
                Who::new,
                Listen::new,
                Send::new,
                Ask::new,
                Discover::new,
                CallAction::new,
                Status::new,
                ClientList::new,
                ClientDisconnect::new,
                SubscriptionList::new,
                ActionList::new,
                StageVerbs.Start::new,
                StageVerbs.Scale::new,
                StageVerbs.Stop::new,
                StageVerbs.ListAll::new,
                StageVerbs.Tail::new);
    }

    /** Call it after adding subcommands. An argument such as {@code @name} is text, and not a file to read. */
    public static CommandLine configure(CommandLine command) {
        command.getCommandSpec()
                .addOption(CommandLine.Model.OptionSpec.builder("-h", "--help")
                        .usageHelp(true)
                        .scopeType(CommandLine.ScopeType.INHERIT)
                        .description("Shows this help.")
                        .build());
        return command.setExpandAtFiles(false).setUsageHelpWidth(100).registerConverter(Duration.class, Verbs::seconds);
    }

    public static String explain(ParameterException mistake) {
        String cause = WaypostException.describe(mistake);
        return "%s%s See %s --help."
                .formatted(
                        cause,
                        cause.endsWith(".") ? "" : ".",
                        mistake.getCommandLine().getCommandSpec().qualifiedName());
    }

    private static Duration seconds(String text) {
        if (!text.matches("(\\d{1,9}(\\.\\d+)?|\\.\\d+)s?")) {
            throw new CommandLine.TypeConversionException(Printable.quote(text) + " is not a number of seconds.");
        }
        return Duration.ofNanos(Math.round(Double.parseDouble(text.replace("s", "")) * 1e9));
    }
}
