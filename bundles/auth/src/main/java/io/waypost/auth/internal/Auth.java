package io.waypost.auth.internal;

import io.waypost.WaypostException;
import io.waypost.auth.Accounts;
import io.waypost.dispatcher.StatusSource;
import io.waypost.dispatcher.access.Authenticator;
import io.waypost.dispatcher.access.Authorizer;
import io.waypost.dispatcher.access.Permissions;
import io.waypost.dispatcher.access.Principal;
import io.waypost.dispatcher.config.FileWatch;
import io.waypost.dispatcher.config.Settings;
import io.waypost.text.TextFiles;
import io.waypost.time.Ticker;
import io.waypost.wire.Installation;
import java.net.InetAddress;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import org.apache.karaf.jaas.config.JaasRealm;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Auth, assembled: accounts, logins and permissions. It needs no container. */
public final class Auth implements Authorizer, StatusSource, AutoCloseable {

    private static final Logger LOG = LoggerFactory.getLogger(Auth.class);

    private final Settings<AuthConfig> settings = new Settings<>(AuthConfig.class, AuthConfig.PID, Map.of());
    private final List<Runnable> changeListeners = new CopyOnWriteArrayList<>();
    private final Ticker ticker = new Ticker("auth", failure -> LOG.error("A timer failed.", failure));
    private final AccountFiles accounts;
    private final Logins logins;

    public Auth(Installation installation, Map<String, ?> properties) {
        AuthConfig config = settings.apply(properties);
        accounts = new AccountFiles(installation, config.hashIterations(), this::announceChange);
        logins = new Logins(accounts, ticker);
        logins.useRealm(config.realm());
        ticker.every(FileWatch.PERIOD, accounts::poll);
        if (config.realm().equals(WaypostRealm.NAME)) {
            rememberAdministrator(installation.administratorPassword());
        }
    }

    /** The administrator then gets in at once, even while someone floods the hub with guesses at that name. */
    @SuppressWarnings("FutureReturnValueIgnored") // Only its being remembered matters.
    private void rememberAdministrator(Path file) {
        try {
            logins.byPassword(Installation.ADMINISTRATOR, TextFiles.readSecret(file), InetAddress.getLoopbackAddress());
        } catch (WaypostException e) {
            LOG.debug("The administrator's password is not at hand: {}", e.getMessage());
        }
    }

    public void configure(Map<String, ?> properties) {
        AuthConfig config = settings.apply(properties);
        accounts.setIterations(config.hashIterations());
        logins.useRealm(config.realm());
        announceChange();
    }

    private void announceChange() {
        changeListeners.forEach(Runnable::run);
    }

    public Accounts accounts() {
        return accounts;
    }

    public Authenticator authenticator() {
        return logins;
    }

    JaasRealm ownRealm() {
        return logins.ownRealm();
    }

    /** The realms that the {@code realm} setting can name. */
    public List<JaasRealm> otherRealms() {
        return logins.otherRealms();
    }

    @Override
    public Permissions permissionsOf(Principal principal) {
        return accounts.grantsOf(principal.user(), logins.rolesOf(principal), principal.credentialName());
    }

    @Override
    public Principal lasting(Principal principal) {
        return logins.lasting(principal);
    }

    @Override
    public boolean hasAccount(String user) {
        return accounts.find(user).isPresent();
    }

    @Override
    public void addChangeListener(Runnable listener) {
        changeListeners.add(listener);
    }

    @Override
    public void removeChangeListener(Runnable listener) {
        changeListeners.remove(listener);
    }

    @Override
    public String part() {
        return "auth";
    }

    @Override
    public Map<String, Object> figures() {
        return Map.of(
                "users", accounts.users().size(), "rules", accounts.rules().size());
    }

    @Override
    public List<String> problems() {
        return Stream.of(settings.problems(), accounts.problems(), logins.problems())
                .flatMap(List::stream)
                .toList();
    }

    @Override
    public void close() {
        logins.close();
        ticker.close();
    }
}
