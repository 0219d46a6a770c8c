package io.waypost.shell.internal;

import io.waypost.auth.AccountNames;
import io.waypost.auth.Accounts;
import io.waypost.auth.Rule;
import io.waypost.cli.Report;
import java.io.IOException;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The commands that manage users and their roles. */
final class UserVerbs {

    private UserVerbs() {}

    /** A role needs no declaring, so a misspelt one would otherwise pass unnoticed. */
    static void noteIdleRoles(ShellTerminal shell, Collection<String> roles) {
        Set<String> known = shell.services.accounts().rules().stream()
                .map(Rule::role)
                .collect(Collectors.toCollection(TreeSet::new));
        roles.stream()
                .map(AccountNames::role)
                .distinct()
                .filter(role -> !known.contains(role))
                .forEach(role -> shell.note("No rule names the role %s yet, so it allows nothing. Roles with rules: %s."
                        .formatted(role, String.join(", ", known))));
    }

    @Command(
            name = "user-add",
            description = "Adds a user, with a random password unless one is given.",
            footerHeading = "%nExample:%n",
            footer = "  user-add sensor-7 --role device")
    static final class Add implements InsideVerb {

        @Parameters(paramLabel = "NAME", description = "Letters, digits, dots, dashes and underscores.")
        private String name = "";

        @Option(
                names = "--role",
                paramLabel = "ROLE",
                split = ",",
                description = "admin, application, device, monitor, hub, or one of your own.")
        private Set<String> roles = new TreeSet<>();

        @Mixin
        private PasswordOptions source = new PasswordOptions();

        @Mixin
        private Report report = new Report();

        @Override
        public void runInside(ShellTerminal shell) throws IOException {
            AccountNames.checkUser(name);
            String password = source.obtain(shell);
            shell.services.accounts().addUsers(List.of(new Accounts.NewUser(name, password, roles)));
            source.announce(shell, report, "Added user %s.".formatted(name), name, password);
            noteIdleRoles(shell, roles);
            if (roles.isEmpty()) {
                shell.note("The user may do nothing until waypost:role-grant gives it a role.");
            }
        }
    }

    @Command(
            name = "user-password",
            description = "Changes a user's password, to a random one unless one is given, and disconnects the user.")
    static final class Password implements InsideVerb {

        @Parameters(paramLabel = "USER")
        private String user = "";

        @Mixin
        private PasswordOptions source = new PasswordOptions();

        @Mixin
        private Report report = new Report();

        @Override
        public void runInside(ShellTerminal shell) throws IOException {
            String password = source.obtain(shell);
            shell.services.accounts().setPassword(user, password);
            source.announce(shell, report, "Changed the password of %s.".formatted(user), user, password);
        }
    }

    @Command(name = "user-remove", description = "Removes a user, and disconnects it.")
    static final class Remove implements InsideVerb {

        @Parameters(paramLabel = "USER")
        private String user = "";

        @Override
        public void runInside(ShellTerminal shell) throws IOException {
            shell.services.accounts().removeUser(user);
            Report.println(shell, "Removed user %s.".formatted(user));
        }
    }

    @Command(name = "user-list", description = "Lists the users and their roles.")
    static final class ListAll implements InsideVerb {

        @Mixin
        private Report report = new Report();

        @Override
        public void runInside(ShellTerminal shell) throws IOException {
            report.table(
                    shell,
                    shell.services.accounts().users().stream()
                            .map(user -> Map.of("name", user.name(), "roles", user.roles()))
                            .toList(),
                    "name",
                    "roles");
        }
    }

    /** The arguments of the two role commands. */
    static final class Membership {

        @Parameters(index = "0", paramLabel = "USER")
        private String user = "";

        @Parameters(index = "1", paramLabel = "ROLE")
        private String role = "";
    }

    @Command(name = "role-grant", description = "Gives a user a role.")
    static final class Grant implements InsideVerb {

        @Mixin
        private Membership given = new Membership();

        @Override
        public void runInside(ShellTerminal shell) throws IOException {
            boolean changed = shell.services.accounts().grant(given.user, given.role);
            Report.println(
                    shell,
                    "User %s %s has the role %s.".formatted(given.user, changed ? "now" : "already", given.role));
            noteIdleRoles(shell, List.of(given.role));
        }
    }

    @Command(name = "role-revoke", description = "Takes a role from a user.")
    static final class Revoke implements InsideVerb {

        @Mixin
        private Membership taken = new Membership();

        @Override
        public void runInside(ShellTerminal shell) throws IOException {
            shell.services.accounts().revoke(taken.user, taken.role);
            Report.println(shell, "User %s no longer has the role %s.".formatted(taken.user, taken.role));
        }
    }
}
