package io.waypost.auth.internal;

import java.util.Map;
import javax.security.auth.login.AppConfigurationEntry;
import org.apache.karaf.jaas.boot.ProxyLoginModule;
import org.apache.karaf.jaas.config.JaasRealm;

/** The hub's own JAAS realm. Karaf's SSH, JMX and console use another, so these users get nothing in Karaf itself. */
final class WaypostRealm implements JaasRealm {

    static final String NAME = "waypost";

    private final AccountFiles accounts;

    WaypostRealm(AccountFiles accounts) {
        this.accounts = accounts;
    }

    @Override
    public String getName() {
        return NAME;
    }

    @Override
    public int getRank() {
        return 0;
    }

    @Override
    public AppConfigurationEntry[] getEntries() {
        String module = WaypostLoginModule.class.getName();
        return new AppConfigurationEntry[] {
            new AppConfigurationEntry(
                    module,
                    AppConfigurationEntry.LoginModuleControlFlag.REQUIRED,
                    Map.of(WaypostLoginModule.ACCOUNTS, accounts, ProxyLoginModule.PROPERTY_MODULE, module))
        };
    }
}
