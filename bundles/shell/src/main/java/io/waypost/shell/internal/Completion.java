package io.waypost.shell.internal;

import io.waypost.WaypostException;
import io.waypost.auth.Accounts;
import io.waypost.auth.Rule;
import io.waypost.cli.Terminal;
import io.waypost.client.Hub;
import io.waypost.dispatcher.Sessions;
import io.waypost.dispatcher.access.Operation;
import io.waypost.message.Message;
import io.waypost.queued.QueueNames;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.apache.karaf.shell.api.console.CommandLine;
import org.apache.karaf.shell.api.console.Completer;
import org.apache.karaf.shell.api.console.Session;
import org.osgi.framework.BundleContext;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;

/** Completes one command's name, its options, and the values that its labels stand for. */
record Completion(ShellCommand command, boolean scoped, BundleContext context) implements Completer {

    @Override
    public int complete(Session session, CommandLine line, List<String> candidates) {
        String name = command.getName();
        String scopedName = ShellCommand.SCOPE + ":" + name;
        String typed = Objects.requireNonNullElse(line.getCursorArgument(), "");
        List<String> words = Arrays.asList(line.getArguments());
        int index = Math.min(line.getCursorArgumentIndex(), words.size());
        Stream<String> choices;
        if (index <= 0) {
            choices = scoped ? Stream.of(name) : Stream.of(scopedName, name);
        } else if (words.getFirst().equals(scopedName) || words.getFirst().equals(name)) {
            choices = choices(command.parser().getCommandSpec(), words.subList(1, index), typed);
        } else {
            return -1;
        }
        choices.filter(choice -> choice.startsWith(typed))
                .distinct()
                .sorted()
                .forEach(choice -> candidates.add(choice + " "));
        return candidates.isEmpty() ? -1 : line.getBufferPosition() - line.getArgumentPosition();
    }

    private Stream<String> choices(CommandSpec spec, List<String> before, String typed) {
        if (typed.startsWith("-")) {
            return spec.options().stream().map(OptionSpec::longestName);
        }
        int position = 0;
        OptionSpec awaitingValue = null;
        for (String word : before) {
            OptionSpec option = spec.optionsMap().get(word);
            position += awaitingValue == null && !word.startsWith("-") ? 1 : 0;
            awaitingValue = option != null && option.arity().max() > 0 ? option : null;
        }
        int index = position;
        Stream<? extends ArgSpec> expected = awaitingValue != null
                ? Stream.of(awaitingValue)
                : spec.positionalParameters().stream()
                        .filter(parameter -> parameter.index().contains(index));
        return expected.flatMap(argument -> values(argument.paramLabel()));
    }

    private static Stream<String> queueNames(Services services) {
        Hub hub = services.borrow(Hub.class, "The hub is not ready.");
        return Terminal.await(hub.action(QueueNames.LIST).request(Message.EMPTY)).groups("queues").stream()
                .map(queue -> queue.string("name"))
                .filter(word -> word.matches("[\\w./-]+"));
    }

    private Stream<String> values(String label) {
        try (Services services = new Services(context)) {
            return switch (label) {
                case "USER" -> services.accounts().users().stream().map(Accounts.User::name);
                case "ROLE" -> services.accounts().rules().stream().map(Rule::role);
                case "ACTION" -> Stream.of(Operation.values()).map(Operation::keyword);
                case "PEER" ->
                    services.borrow(Sessions.class, "The dispatcher is not running.").all().stream()
                            .flatMap(client -> Stream.of(client.name(), client.address()))
                            .filter(word -> word.matches("[\\w@./-]+"));
                case "QUEUE" -> queueNames(services);
                case "allow|deny" -> Stream.of("allow", "deny");
                default -> Stream.empty();
            };
        } catch (WaypostException e) {
            return Stream.empty();
        }
    }
}
