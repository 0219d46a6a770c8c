package io.waypost.auth.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.waypost.ErrorCode;
import io.waypost.auth.AccountNames;
import io.waypost.auth.Accounts;
import io.waypost.auth.Rule;
import io.waypost.dispatcher.access.Operation;
import io.waypost.dispatcher.access.Principal;
import io.waypost.text.Printable;
import io.waypost.text.TextFiles;
import io.waypost.topic.TopicPattern;
import io.waypost.wire.Installation;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Keeps users and rules in two files in {@code etc}, and the current reading of them for any thread to consult. */
final class AccountFiles implements Accounts {

    private static final Logger LOG = LoggerFactory.getLogger(AccountFiles.class);

    private record State(Map<String, Account> accounts, List<Rule> rules, Policy policy, boolean usable) {}

    private final Installation installation;
    private final Runnable onChange;
    private final LineFile<Account> userFile;
    private final LineFile<Rule> ruleFile;
    private volatile State state;
    private volatile int iterations;

    AccountFiles(Installation installation, int iterations, Runnable onChange) {
        this.installation = installation;
        this.iterations = iterations;
        this.onChange = onChange;
        Path users = installation.users();
        Path rules = installation.etc().resolve("waypost.rules");
        if (Files.notExists(rules)) {
            TextFiles.writeSecret(rules, defaultRules());
        }
        if (Files.notExists(users)) {
            createAdministrator(users);
        }
        userFile = new LineFile<>(users, Account::parse, AccountFiles::checkUnique);
        ruleFile = new LineFile<>(rules, Rule::parse, any -> {});
        state = compile(userFile, ruleFile);
    }

    private static String defaultRules() {
        try (InputStream in = AccountFiles.class.getResourceAsStream("default.rules")) {
            return new String(in.readAllBytes(), UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private void createAdministrator(Path users) {
        String password = AccountNames.randomPassword();
        TextFiles.writeSecret(installation.administratorPassword(), password + "\n");
        Account account =
                new Account(Installation.ADMINISTRATOR, PasswordHash.of(password, iterations), Set.of("admin"));
        TextFiles.writeSecret(
                users,
                "# NAME HASH ROLE,ROLE. Manage these with the waypost:user-* and waypost:role-* commands.\n" + account
                        + "\n");
        String notice = "Waypost made the user admin. Its password is in " + installation.administratorPassword();
        LOG.info(notice);
        // Whoever starts a hub for the first time is watching its console, and not its log.
        System.out.println(notice);
    }

    private static void checkUnique(List<Account> accounts) {
        Set<String> names = new HashSet<>();
        for (Account account : accounts) {
            if (!names.add(account.name())) {
                throw ErrorCode.INVALID.because("etc/waypost.users cannot hold two users called %s."
                        .formatted(Printable.quote(account.name())));
            }
        }
    }

    private static State compile(LineFile<Account> users, LineFile<Rule> rules) {
        Map<String, Account> byName = new TreeMap<>();
        users.records().forEach(account -> byName.put(account.name(), account));
        return new State(byName, rules.records(), new Policy(rules.records()), users.isUsable() && rules.isUsable());
    }

    void setIterations(int count) {
        iterations = count;
    }

    void poll() {
        change(() -> Boolean.logicalOr(userFile.poll(), ruleFile.poll()));
    }

    private boolean change(BooleanSupplier edit) {
        synchronized (this) {
            if (!edit.getAsBoolean()) {
                return false;
            }
            state = compile(userFile, ruleFile);
        }
        onChange.run();
        return true;
    }

    private <T> boolean edit(
            LineFile<T> file, Function<T, @Nullable T> replacement, Function<List<T>, List<T>> additions) {
        return change(() -> {
            List<T> before = file.records();
            file.edit(replacement, additions);
            return !file.records().equals(before);
        });
    }

    private boolean editUser(String user, Function<Account, @Nullable Account> replacement) {
        require(user);
        return edit(
                userFile,
                account -> account.name().equals(user) ? replacement.apply(account) : account,
                all -> List.of());
    }

    List<String> problems() {
        return Stream.concat(userFile.problems().stream(), ruleFile.problems().stream())
                .toList();
    }

    /** A file that has never been readable is no reason to turn a client away for good. */
    void checkUsable() {
        if (!state.usable) {
            throw ErrorCode.UNAVAILABLE.because("The hub cannot read its users or rules. waypost:status shows why.");
        }
    }

    Optional<Account> find(String user) {
        return Optional.ofNullable(state.accounts.get(user));
    }

    private Account require(String user) {
        return find(user)
                .orElseThrow(() -> ErrorCode.INVALID.because(
                        "There is no user %s. See waypost:user-list.".formatted(Printable.quote(user))));
    }

    Grants grantsOf(String user, Set<String> roles, Optional<String> ownName) {
        return state.policy.grantsOf(user, roles, ownName);
    }

    @Override
    public List<User> users() {
        return state.accounts.values().stream()
                .map(account -> new User(account.name(), account.roles()))
                .toList();
    }

    @Override
    public void addUsers(List<NewUser> users) {
        for (NewUser user : users) {
            if (find(user.name()).isPresent()) {
                throw ErrorCode.INVALID.because("There is a user %s already.".formatted(Printable.quote(user.name())));
            }
        }
        List<Account> accounts = users.parallelStream()
                .map(user -> new Account(user.name(), PasswordHash.of(user.password(), iterations), user.roles()))
                .toList();
        edit(userFile, account -> account, all -> accounts);
    }

    @Override
    public void setPassword(String user, String password) {
        AccountNames.checkPassword(password);
        PasswordHash hash = PasswordHash.of(password, iterations);
        editUser(user, account -> new Account(user, hash, account.roles()));
        if (user.equals(Installation.ADMINISTRATOR)) {
            TextFiles.writeSecret(installation.administratorPassword(), password + "\n");
        }
    }

    @Override
    public void removeUser(String user) {
        editUser(user, account -> null);
    }

    @Override
    public boolean grant(String user, String role) {
        return editUser(user, account -> account.withRoles(roles -> roles.add(AccountNames.role(role))));
    }

    @Override
    public void revoke(String user, String role) {
        if (!editUser(user, account -> account.withRoles(roles -> roles.remove(AccountNames.role(role))))) {
            throw ErrorCode.INVALID.because(
                    "User %s does not have the role %s.".formatted(Printable.quote(user), Printable.quote(role)));
        }
    }

    @Override
    public List<Rule> rules() {
        return state.rules;
    }

    @Override
    public boolean addRule(Rule rule) {
        return edit(ruleFile, kept -> kept, all -> all.contains(rule) ? List.of() : List.of(rule));
    }

    @Override
    public void removeRule(Rule rule) {
        if (!edit(ruleFile, kept -> kept.equals(rule) ? null : kept, all -> List.of())) {
            throw ErrorCode.INVALID.because("There is no rule \"%s\". See waypost:rule-list.".formatted(rule));
        }
    }

    @Override
    public Decision decide(String user, Operation operation, TopicPattern name) {
        Principal principal = Principal.named(user);
        Set<String> roles =
                principal.kind() == Principal.Kind.ACCOUNT ? require(user).roles() : principal.roles();
        return grantsOf(user, roles, Optional.empty()).decide(operation, name);
    }
}
