package io.waypost.shell.internal;

import io.waypost.ErrorCode;
import io.waypost.auth.Accounts;
import io.waypost.auth.Rule;
import io.waypost.cli.Report;
import io.waypost.dispatcher.access.Operation;
import io.waypost.dispatcher.access.Principal;
import io.waypost.text.Printable;
import io.waypost.topic.TopicPattern;
import io.waypost.wire.Names;
import java.io.IOException;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The commands that manage rules, and explain them. */
final class RuleVerbs {

    private RuleVerbs() {}

    private static Map<String, String> describe(Rule rule) {
        return Map.of("effect", rule.effect(), "role", rule.role(), "action", rule.action(), "pattern", rule.pattern());
    }

    /** A rule as four arguments. */
    static final class Words {

        @Parameters(index = "0", paramLabel = "allow|deny", description = "A deny wins over any allow.")
        private String effect = "";

        @Parameters(index = "1", paramLabel = "ROLE")
        private String role = "";

        @Parameters(
                index = "2",
                paramLabel = "ACTION",
                description = "publish, subscribe, call, list, send, link, name, or '*' for all.")
        private String action = "";

        @Parameters(index = "3", paramLabel = "PATTERN", description = "In single quotes. A level may be $${user}.")
        private String pattern = "";

        Rule rule() {
            return Rule.of(effect, role, action, pattern);
        }
    }

    @Command(
            name = "rule-add",
            description = "Allows or denies an action to a role.",
            footerHeading = "%nExamples:%n",
            footer = {
                "  rule-add allow device publish 'alarms/$${user}/#'",
                "  rule-add deny application subscribe 'payroll/#'"
            })
    static final class Add implements InsideVerb {

        @Mixin
        private Words words = new Words();

        @Override
        public void runInside(ShellTerminal shell) throws IOException {
            if (new TopicPattern(words.pattern).levels().contains("")) {
                throw ErrorCode.INVALID.because(
                        "%s has an empty level, as when the shell expands ${user}. Put the pattern in single quotes. If the empty level is meant, add the rule to etc/waypost.rules."
                                .formatted(Printable.quote(words.pattern)));
            }
            boolean added = shell.services.accounts().addRule(words.rule());
            Report.println(shell, (added ? "Added: " : "Already there: ") + words.rule());
            String role = words.rule().role();
            boolean implicit = role.equals(Principal.ANONYMOUS) || role.split(":", 2)[0].equals(Principal.BUNDLE);
            if (!implicit
                    && shell.services.accounts().users().stream()
                            .noneMatch(user -> user.roles().contains(role))) {
                shell.note("No user here has the role %s yet.".formatted(role));
            }
        }
    }

    @Command(name = "rule-remove", description = "Removes a rule, written as rule-list shows it.")
    static final class Remove implements InsideVerb {

        @Mixin
        private Words words = new Words();

        @Override
        public void runInside(ShellTerminal shell) throws IOException {
            shell.services.accounts().removeRule(words.rule());
            Report.println(shell, "Removed: " + words.rule());
        }
    }

    @Command(name = "rule-list", description = "Lists the rules.")
    static final class ListAll implements InsideVerb {

        @Option(names = "--role", paramLabel = "ROLE", description = "Only those of this role.")
        private @Nullable String role;

        @Mixin
        private Report report = new Report();

        @Override
        public void runInside(ShellTerminal shell) throws IOException {
            Stream<Rule> rules = shell.services.accounts().rules().stream()
                    .filter(rule -> role == null || rule.role().equalsIgnoreCase(role));
            report.table(shell, rules.map(RuleVerbs::describe).toList(), "effect", "role", "action", "pattern");
        }
    }

    @Command(
            name = "can",
            description = "Says whether a user may do something, and which rule decides it.",
            footerHeading = "%nExample:%n",
            footer = "  can sensor-7 publish devices/sensor-7/temperature")
    static final class Can implements InsideVerb {

        @Parameters(index = "0", paramLabel = "USER", description = "Or anonymous, or bundle:<symbolic name>.")
        private String user = "";

        @Parameters(
                index = "1",
                paramLabel = "ACTION",
                description = "publish, subscribe, call, list, send, link or name.")
        private String action = "";

        @Parameters(
                index = "2",
                paramLabel = "NAME",
                description = "A topic, a pattern, or the name of an action or client.")
        private String name = "";

        @Mixin
        private Report report = new Report();

        @Override
        public void runInside(ShellTerminal shell) throws IOException {
            if (Rule.operation(action) == Operation.CALL && !Names.needsCallRule(name)) {
                throw ErrorCode.INVALID.because(
                        "The action %s takes no call rule. Ask about subscribe, list, send, link or name."
                                .formatted(name));
            }
            Accounts.Decision decision =
                    shell.services.accounts().decide(user, Rule.operation(action), new TopicPattern(name));
            String verdict = switch (decision.reach()) {
                case ALL -> "allowed";
                case SOME -> "partly allowed";
                case NONE -> "denied";
            };
            if (report.isJson()) {
                Report.json(
                        shell,
                        Map.of(
                                "verdict",
                                verdict,
                                "rules",
                                decision.rules().stream()
                                        .map(RuleVerbs::describe)
                                        .toList()));
            } else if (decision.rules().isEmpty()) {
                Report.println(shell, verdict + ": no rule allows it");
            } else {
                Report.println(
                        shell,
                        verdict + " by: "
                                + decision.rules().stream().map(Rule::toString).collect(Collectors.joining("; ")));
            }
        }
    }
}
