package io.waypost.cli;

import io.waypost.WaypostException;
import io.waypost.cli.internal.ActionList;
import io.waypost.cli.internal.Ask;
import io.waypost.cli.internal.CallAction;
import io.waypost.cli.internal.ClientDisconnect;
import io.waypost.cli.internal.ClientList;
import io.waypost.cli.internal.Discover;
import io.waypost.cli.internal.HubVerbs;
import io.waypost.cli.internal.Listen;
import io.waypost.cli.internal.LossList;
import io.waypost.cli.internal.Pub;
import io.waypost.cli.internal.Put;
import io.waypost.cli.internal.QueueListings;
import io.waypost.cli.internal.QueueMoves;
import io.waypost.cli.internal.QueueRemovals;
import io.waypost.cli.internal.QueueSetup;
import io.waypost.cli.internal.ReadInbox;
import io.waypost.cli.internal.Send;
import io.waypost.cli.internal.StageVerbs;
import io.waypost.cli.internal.Status;
import io.waypost.cli.internal.Sub;
import io.waypost.cli.internal.SubscriptionList;
import io.waypost.cli.internal.Take;
import io.waypost.cli.internal.Tell;
import io.waypost.cli.internal.Trace;
import io.waypost.cli.internal.TryFilter;
import io.waypost.cli.internal.Who;
import io.waypost.text.Printable;
import java.time.Duration;
import java.util.List;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import picocli.CommandLine;
import picocli.CommandLine.ParameterException;

/** The verbs that work in both places, and the one way in which all are parsed. */
public final class Verbs {

    private static final Pattern DURATION = Pattern.compile("(?<number>\\d{1,9}(\\.\\d+)?|\\.\\d+)(?<unit>ms|[smhd]?)");

    private Verbs() {}

    public static List<Supplier<Verb>> shared() {
        return List.of(
                Pub::new,
                Sub::new,
                TryFilter::new,
                Who::new,
                Listen::new,
                Send::new,
                Ask::new,
                Put::new,
                Take::new,
                Tell::new,
                ReadInbox::new,
                QueueListings.ListQueues::new,
                QueueSetup.Create::new,
                QueueSetup.Bind::new,
                QueueSetup.Unbind::new,
                QueueSetup.Forward::new,
                QueueListings.Groups::new,
                QueueRemovals.DeleteGroup::new,
                QueueListings.Browse::new,
                QueueRemovals.Purge::new,
                QueueRemovals.Delete::new,
                QueueMoves.Replay::new,
                QueueMoves.Export::new,
                QueueMoves.Import::new,
                QueueListings.ListMailboxes::new,
                QueueRemovals.DeleteMailbox::new,
                HubVerbs.Disconnect::new,
                HubVerbs.ListLinks::new,
                HubVerbs.ListRoutes::new,
                HubVerbs.Topology::new,
                Discover::new,
                CallAction::new,
                Status::new,
                ClientList::new,
                ClientDisconnect::new,
                LossList::new,
                Trace::new,
                SubscriptionList::new,
                ActionList::new,
                StageVerbs.Start::new,
                StageVerbs.Scale::new,
                StageVerbs.Stop::new,
                StageVerbs.ListAll::new,
                StageVerbs.Tail::new);
    }

    /** Those that the hub takes only from inside its container, or whose options mean something else outside. */
    public static List<Supplier<Verb>> inside() {
        return List.of(QueueSetup.Pause::new, QueueSetup.Resume::new, HubVerbs.Connect::new);
    }

    /** Call it after adding subcommands. An argument such as {@code @name} is text, and not a file to read. */
    public static CommandLine configure(CommandLine command) {
        command.getCommandSpec()
                .addOption(CommandLine.Model.OptionSpec.builder("-h", "--help")
                        .usageHelp(true)
                        .scopeType(CommandLine.ScopeType.INHERIT)
                        .description("Shows this help.")
                        .build());
        return command.setExpandAtFiles(false)
                .setUsageHelpWidth(100)
                .registerConverter(Duration.class, Verbs::duration);
    }

    public static String explain(ParameterException mistake) {
        String cause = WaypostException.describe(mistake);
        return "%s%s See %s --help."
                .formatted(
                        cause,
                        cause.endsWith(".") ? "" : ".",
                        mistake.getCommandLine().getCommandSpec().qualifiedName());
    }

    /** Seconds, unless a unit follows. */
    private static Duration duration(String text) {
        Matcher parts = DURATION.matcher(text);
        if (!parts.matches()) {
            throw new CommandLine.TypeConversionException(
                    Printable.quote(text) + " is not a number of seconds, or a time such as 500ms, 5m or 2h.");
        }
        double unitNanos = switch (parts.group("unit")) {
            case "ms" -> 1e6;
            case "m" -> 60e9;
            case "h" -> 3600e9;
            case "d" -> 86_400e9;
            default -> 1e9;
        };
        return Duration.ofNanos(Math.round(Double.parseDouble(parts.group("number")) * unitNanos));
    }
}
