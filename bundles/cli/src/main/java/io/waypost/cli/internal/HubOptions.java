package io.waypost.cli.internal;

import static picocli.CommandLine.ScopeType.INHERIT;

import io.waypost.ErrorCode;
import io.waypost.WaypostException;
import io.waypost.client.Connector;
import io.waypost.client.Hub;
import io.waypost.text.TextFiles;
import io.waypost.transport.Address;
import io.waypost.wire.Environment;
import io.waypost.wire.Installation;
import java.net.UnknownHostException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Which hub the command line talks to, and as whom. With no options it is the local hub, as its administrator. */
final class HubOptions {

    @Option(
            names = "--hub",
            paramLabel = "ADDRESS",
            split = ",",
            scope = INHERIT,
            description = "TYPE:HOST:PORT, with ka, tls, tcp or udp. Default: WAYPOST_HUB, or the local hub.")
    private List<String> addresses = new ArrayList<>();

    @Option(
            names = {"-u", "--user"},
            paramLabel = "USER",
            scope = INHERIT,
            description =
                    "The password comes from --password-file, WAYPOST_PASSWORD or a prompt. Default: WAYPOST_USER, or the local hub's admin.")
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
    private final Function<String, Optional<String>> environment;
    private @Nullable String password;

    HubOptions(Installation local, Function<String, Optional<String>> environment) {
        this.local = local;
        this.environment = environment;
    }

    /** Variables stand in for options that are not given. Those about a hub count only if they also name it. */
    private void readEnvironment() {
        if (addresses.isEmpty() && environment.apply(Environment.HUB).isPresent()) {
            addresses = List.of(environment.apply(Environment.HUB).get().split(","));
            hubKey = hubKey != null
                    ? hubKey
                    : environment.apply(Environment.HUB_KEY).orElse(null);
            authority = authority != null
                    ? authority
                    : environment.apply(Environment.AUTHORITY).map(Path::of).orElse(null);
        }
        if (user == null && !anonymous && certificate == null) {
            user = environment.apply(Environment.USER).orElse(null);
        }
        if (password == null) {
            password = environment.apply(Environment.PASSWORD).orElse(null);
        }
    }

    /** For a verb that names its hubs itself. */
    Hub connectTo(Address address, Connector connector) {
        if (!addresses.isEmpty()) {
            throw ErrorCode.INVALID.because("This verb names its hub itself, and takes no --hub.");
        }
        addresses = List.of(address.toString());
        try {
            return connect(connector);
        } finally {
            addresses = List.of();
        }
    }

    Hub connect(Connector connector) {
        readEnvironment();
        List<Address> targets = addresses.isEmpty()
                ? List.of(local.localAddress())
                : addresses.stream().map(Address::parse).toList();
        if (hubKey != null) {
            connector.hubKey(Files.exists(Path.of(hubKey)) ? TextFiles.readSecret(Path.of(hubKey)) : hubKey);
        } else if (Files.exists(local.hubKey())
                && (addresses.isEmpty() || targets.stream().anyMatch(this::needsKey))) {
            connector.hubKey(TextFiles.readSecret(local.hubKey()));
        }
        if (authority != null) {
            connector.trust(authority);
        } else if (addresses.isEmpty()
                && targets.getFirst().type() == Address.Type.TLS
                && Files.exists(local.certificateAuthority())) {
            connector.trust(local.certificateAuthority());
        }
        if (key != null && certificate == null) {
            throw ErrorCode.INVALID.because("--key is the key of a --cert. For a put, you may mean --idempotency-key.");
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
                    && !targets.getFirst().isEncrypted()) {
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
                    && !address.isEncrypted()
                    && !address.resolve().getAddress().isLoopbackAddress();
        } catch (UnknownHostException e) {
            return false;
        }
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
