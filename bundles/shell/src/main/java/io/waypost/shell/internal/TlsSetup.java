package io.waypost.shell.internal;

import static java.util.Objects.requireNonNull;

import io.waypost.ErrorCode;
import io.waypost.cli.Report;
import io.waypost.dispatcher.config.FileWatch;
import io.waypost.dispatcher.config.Settings;
import io.waypost.message.Message;
import io.waypost.text.TextFiles;
import io.waypost.transport.Address;
import io.waypost.wire.Installation;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Dictionary;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;
import org.osgi.service.cm.Configuration;
import org.osgi.service.cm.ConfigurationAdmin;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Gives the hub a certificate and a TLS listener. */
@Command(
        name = "tls-setup",
        description =
                "Makes or imports the hub's TLS certificate, and adds a tls listener if there is none. Run it again to renew.",
        footerHeading = "%nExamples:%n",
        footer = {
            "  tls-setup hub.example.com --listen tls:0.0.0.0:4145",
            "  tls-setup hub.example.com --cert fullchain.pem --key privkey.pem"
        })
final class TlsSetup implements InsideVerb {

    private static final String FILE = "waypost-tls.pem";
    private static final int DEFAULT_PORT = 4145;

    /** Long enough for the dispatcher to have seen the new settings and files. */
    private static final Duration SETTLING = FileWatch.PERIOD.multipliedBy(3);

    @Parameters(arity = "1..*", paramLabel = "HOST", description = "The names or IP addresses that clients dial.")
    private List<String> hosts = new ArrayList<>();

    @Option(names = "--cert", paramLabel = "FILE", description = "Imports this PEM chain, leaf first.")
    private @Nullable Path certificate;

    @Option(names = "--key", paramLabel = "FILE", description = "Its key, if that is in another file.")
    private @Nullable Path key;

    @Option(names = "--listen", paramLabel = "ADDRESS", description = "The listener to add. Default: tls:HOST:4145.")
    private @Nullable String listen;

    @Override
    public void runInside(ShellTerminal shell) throws IOException {
        hosts.forEach(host -> Address.parse(new Address(Address.Type.TLS, host, DEFAULT_PORT).toString()));
        Address listener =
                listen == null ? new Address(Address.Type.TLS, hosts.getFirst(), DEFAULT_PORT) : Address.parse(listen);
        if (listener.type() != Address.Type.TLS || (key != null && certificate == null)) {
            throw ErrorCode.INVALID.because("--listen takes a tls:HOST:PORT address, and --key needs --cert.");
        }
        Installation installation = shell.services.installation();
        String pem = certificate == null
                ? Certificates.issue(installation, hosts)
                : Certificates.adopt(shell.resolve(certificate), shell.resolve(key == null ? certificate : key), hosts);
        TextFiles.writeSecret(installation.etc().resolve(FILE), pem);
        configure(shell.services.borrow(ConfigurationAdmin.class, "Config Admin is not running."), listener);

        Report.println(
                shell, "The certificate is in %s.".formatted(installation.etc().resolve(FILE)));
        if (certificate == null) {
            Report.println(shell, "Clients verify it with --ca %s".formatted(installation.certificateAuthority()));
        }
        reportListeners(shell);
    }

    private void configure(ConfigurationAdmin admin, Address listener) throws IOException {
        Configuration configuration = admin.getConfiguration("io.waypost.dispatcher", "?");
        Dictionary<String, Object> settings =
                requireNonNull(configuration.getProperties(), "The dispatcher has no configuration.");
        String listeners = Settings.text(Objects.requireNonNullElse(settings.get("listeners"), Address.DEFAULT));
        if (!listeners
                .toLowerCase(Locale.ROOT)
                .contains(listen == null ? "tls:" : listener.toString().toLowerCase(Locale.ROOT))) {
            settings.put("listeners", listeners.isEmpty() ? listener.toString() : listeners + ", " + listener);
        }
        if (Objects.toString(settings.get("advertisedHost"), "").isBlank()) {
            settings.put("advertisedHost", hosts.getFirst());
        }
        settings.put("tlsCertificate", FILE);
        settings.put("tlsKey", FILE);
        configuration.update(settings);
    }

    private static void reportListeners(ShellTerminal shell) throws IOException {
        LockSupport.parkNanos(SETTLING.toNanos());
        Message status = shell.status(false);
        Report.println(shell, "Listening on " + Report.cell(status.list("listeners", String.class)));
        status.list("problems", String.class).forEach(problem -> shell.note("Problem: " + problem));
    }
}
