package io.waypost.auth.internal;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import javax.security.auth.Subject;
import javax.security.auth.callback.Callback;
import javax.security.auth.callback.CallbackHandler;
import javax.security.auth.callback.NameCallback;
import javax.security.auth.callback.PasswordCallback;
import javax.security.auth.callback.UnsupportedCallbackException;
import javax.security.auth.login.FailedLoginException;
import javax.security.auth.login.LoginException;
import javax.security.auth.spi.LoginModule;
import org.apache.karaf.jaas.boot.principal.RolePrincipal;
import org.apache.karaf.jaas.boot.principal.UserPrincipal;
import org.jspecify.annotations.Nullable;

/** Checks a password against {@code etc/waypost.users}. JAAS makes one for each login. */
public final class WaypostLoginModule implements LoginModule {

    static final String ACCOUNTS = "accounts";

    private record Attempt(Subject subject, CallbackHandler callbacks, AccountFiles accounts) {}

    private @Nullable Attempt attempt;
    private final Set<java.security.Principal> principals = new HashSet<>();

    @Override
    public void initialize(Subject subject, CallbackHandler callbacks, Map<String, ?> state, Map<String, ?> options) {
        attempt = new Attempt(subject, callbacks, (AccountFiles) requireNonNull(options.get(ACCOUNTS)));
    }

    @Override
    public boolean login() throws LoginException {
        NameCallback name = new NameCallback("User: ");
        PasswordCallback password = new PasswordCallback("Password: ", false);
        try {
            requireNonNull(attempt).callbacks.handle(new Callback[] {name, password});
        } catch (IOException | UnsupportedCallbackException e) {
            throw new LoginException("The realm needs a name and a password.");
        }
        Account account = attempt.accounts
                .find(name.getName())
                .filter(found -> found.hash().matches(new String(password.getPassword())))
                .orElseThrow(FailedLoginException::new);
        principals.add(new UserPrincipal(account.name()));
        account.roles().forEach(role -> principals.add(new RolePrincipal(role)));
        return true;
    }

    @Override
    public boolean commit() {
        requireNonNull(attempt).subject.getPrincipals().addAll(principals);
        return !principals.isEmpty();
    }

    @Override
    public boolean abort() {
        return logout();
    }

    @Override
    public boolean logout() {
        requireNonNull(attempt).subject.getPrincipals().removeAll(principals);
        principals.clear();
        return true;
    }
}
