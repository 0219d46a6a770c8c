package io.waypost.cli.internal;

import static picocli.CommandLine.ScopeType.INHERIT;

import io.waypost.ErrorCode;
import io.waypost.WaypostException;
import io.waypost.client.Connector;
import io.waypost.client.Hub;
import io.waypost.client.Waypost;
import io.waypost.text.TextFiles;
import io.waypost.transport.Address;
import io.waypost.wire.Installation;
import java.net.UnknownHostException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Which hub the command line talks to, and as whom. With no options it is the local hub, as its administrator. */
final class HubOptions {

    @Option(
            names = "--hub",
            paramLabel = "ADDRESS",
            split = ",",
            scope = INHERIT,
            description = "ka:HOST:PORT or tls:HOST:PORT. Default: the local hub.")
    private List<String> addresses = new ArrayList<>();

    @Option(
            names = {"-u", "--user"},
            paramLabel = "USER",
            scope = INHERIT,
            description =
                    "The password comes from --password-file, WAYPOST_PASSWORD or a prompt. Default: the local hub's admin.")
    private @Nullable String user;

    @Option(
            names = "--password-file",
            paramLabel = "FILE",
            scope = INHERIT,
            description = "Has the password on its first line.")
    private @Nullable Path passwordFile;

    @Option(names = "--anonymous", scope = INHERIT, description = "Does not log in.")
    private boolean anonymous;

    @Option(
            names = "--ca",
            paramLabel = "FILE",
            scope = INHERIT,
            description = "The PEM authority of the hub's TLS certificate.")
    private @Nullable Path authority;

    @Option(
            names = "--cert",
            paramLabel = "FILE",
            scope = INHERIT,
            description = "A PEM client certificate, which names the user.")
    private @Nullable Path certificate;

    @Option(names = "--key", paramLabel = "FILE", scope = INHERIT, description = "Its key, if that is in another file.")
    private @Nullable Path key;

    @Option(
            names = "--hub-key",
            paramLabel = "KEY",
            scope = INHERIT,
            description = "Verifies a hub without TLS: its etc/waypost-hub.pub, or the text in that.")
    private @Nullable String hubKey;

    private final Installation local;
    private @Nullable String password;

    HubOptions(Installation local, @Nullable String password) {
        this.local = local;
        this.password = password == null || password.isEmpty() ? null : password;
    }

    Hub connect(String name) {
        List<Address> targets = (addresses.isEmpty() ? localAddresses() : addresses)
                .stream().map(Address::parse).toList();
        Connector connector = Waypost.client(name);
        if (hubKey != null) {
            connector.hubKey(Files.exists(Path.of(hubKey)) ? TextFiles.readSecret(Path.of(hubKey)) : hubKey);
        } else if (Files.exists(local.hubKey())
                && (addresses.isEmpty() || targets.stream().anyMatch(this::needsKey))) {
            connector.hubKey(TextFiles.readSecret(local.hubKey()));
        }
        if (authority != null) {
            connector.trust(authority);
        } else if (addresses.isEmpty()
                && targets.get(0).type() == Address.Type.TLS
                && Files.exists(local.certificateAuthority())) {
            connector.trust(local.certificateAuthority());
        }
        if (certificate != null) {
            connector.certificate(certificate, key == null ? certificate : key);
        }
        boolean borrowed = logIn(connector);
        try {
            return connector.connect(targets.stream().map(Address::toString).toArray(String[]::new));
        } catch (WaypostException e) {
            if (e.code() == ErrorCode.UNVERIFIED
                    && (borrowed || hubKey == null)
                    && !addresses.isEmpty()
                    && targets.get(0).type() == Address.Type.KA) {
                throw e.code()
                        .because(
                                e.getMessage()
                                        + " For a hub other than the local one, give --user or --anonymous, and beyond loopback a tls address or --hub-key.",
                                e);
            }
            throw e;
        }
    }

    /** Beyond loopback and without TLS, the local hub's key is the only way left to verify anything. */
    private boolean needsKey(Address address) {
        try {
            return !anonymous
                    && address.type() == Address.Type.KA
                    && !address.resolve().getAddress().isLoopbackAddress();
        } catch (UnknownHostException e) {
            return false;
        }
    }

    /** The first plain address, or else the first encrypted one. */
    private List<String> localAddresses() {
        if (Files.notExists(local.addresses()) || Files.notExists(local.users())) {
            throw ErrorCode.DISCONNECTED.because("No hub has started in %s. Start it, or name another with --hub."
                    .formatted(local.etc().toAbsolutePath().normalize().getParent()));
        }
        List<String> listening = TextFiles.read(local.addresses())
                .lines()
                .sorted(Comparator.comparing(address -> address.startsWith("tls")))
                .limit(1)
                .toList();
        if (listening.isEmpty()) {
            throw ErrorCode.DISCONNECTED.because(
                    "The local hub is listening on nothing. waypost:status in its shell, or its log, shows why.");
        }
        return listening;
    }

    /** Returns whether it used the local administrator's password. */
    private boolean logIn(Connector connector) {
        if (anonymous && (user != null || passwordFile != null)) {
            throw ErrorCode.INVALID.because("--anonymous goes with neither --user nor --password-file.");
        }
        String name = user == null ? Installation.ADMINISTRATOR : user;
        if (anonymous || (certificate != null && user == null)) {
            return false;
        }
        if (passwordFile != null) {
            connector.login(name, passwordFile);
        } else if (password != null) {
            connector.login(name, password);
        } else if ((user == null || addresses.isEmpty())
                && name.equals(Installation.ADMINISTRATOR)
                && Files.exists(local.administratorPassword())) {
            connector.login(name, local.administratorPassword());
            return true;
        } else if (user != null) {
            password = PasswordPrompt.ask(user);
            connector.login(user, password);
        }
        return false;
    }
}
