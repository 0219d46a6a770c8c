package io.waypost.auth.internal;

import io.waypost.WaypostException;
import io.waypost.text.Printable;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import javax.security.auth.Subject;
import javax.security.auth.callback.Callback;
import javax.security.auth.callback.NameCallback;
import javax.security.auth.callback.PasswordCallback;
import javax.security.auth.callback.UnsupportedCallbackException;
import javax.security.auth.login.AppConfigurationEntry;
import javax.security.auth.login.Configuration;
import javax.security.auth.login.LoginContext;
import javax.security.auth.login.LoginException;
import org.apache.karaf.jaas.boot.principal.RolePrincipal;
import org.apache.karaf.jaas.config.JaasRealm;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One login to a JAAS realm, which may be slow. */
final class RealmLogin extends Configuration {

    private static final Logger LOG = LoggerFactory.getLogger(RealmLogin.class);

    private final JaasRealm realm;

    RealmLogin(JaasRealm realm) {
        this.realm = realm;
    }

    @Override
    public AppConfigurationEntry[] getAppConfigurationEntry(String name) {
        return realm.getEntries();
    }

    /** Returns the user's roles, or nothing if the realm refuses. */
    Optional<Set<String>> login(String user, String password) {
        Subject subject = new Subject();
        Thread thread = Thread.currentThread();
        ClassLoader before = thread.getContextClassLoader();
        // JAAS finds login modules through this loader.
        thread.setContextClassLoader(RealmLogin.class.getClassLoader());
        try {
            new LoginContext(realm.getName(), subject, callbacks -> answer(callbacks, user, password), this).login();
            return Optional.of(subject.getPrincipals(RolePrincipal.class).stream()
                    .map(RolePrincipal::getName)
                    .collect(Collectors.toSet()));
        } catch (LoginException e) {
            LOG.debug(
                    "The realm {} refused {}: {}",
                    realm.getName(),
                    Printable.quote(user),
                    Printable.escape(WaypostException.describe(e)));
            return Optional.empty();
        } finally {
            thread.setContextClassLoader(before);
        }
    }

    private static void answer(Callback[] callbacks, String user, String password) throws UnsupportedCallbackException {
        for (Callback callback : callbacks) {
            switch (callback) {
                case NameCallback name -> name.setName(user);
                case PasswordCallback secret -> secret.setPassword(password.toCharArray());
                default -> throw new UnsupportedCallbackException(callback);
            }
        }
    }
}
