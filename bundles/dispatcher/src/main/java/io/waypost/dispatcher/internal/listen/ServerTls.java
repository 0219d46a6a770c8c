package io.waypost.dispatcher.internal.listen;

import io.waypost.ErrorCode;
import io.waypost.WaypostException;
import io.waypost.dispatcher.config.FileWatch;
import io.waypost.transport.Pem;
import java.nio.file.Path;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLEngine;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The hub's certificate. A changed file is picked up for new connections, and open ones go on as they are; a bad one
 * leaves the last good certificate in use. Any thread may make an engine.
 */
public final class ServerTls {

    private static final Logger LOG = LoggerFactory.getLogger(ServerTls.class);

    /** The files to read. */
    public record Source(Pem.Credentials own, @Nullable Path clientAuthority) {}

    private record Loaded(SSLContext context, X509Certificate certificate, boolean knowsClients) {}

    private @Nullable Source source;
    private FileWatch watch = new FileWatch(List.of());
    private volatile @Nullable Loaded loaded;
    private volatile String failure = "";

    public synchronized void configure(Source files) {
        if (!files.equals(source) || watch.hasChanged()) {
            source = files;
            watch = new FileWatch(Stream.of(files.own.certificate(), files.own.key(), files.clientAuthority)
                    .filter(Objects::nonNull)
                    .toList());
            load(files);
        }
    }

    /** Returns whether the files have changed. */
    public synchronized boolean poll() {
        if (source == null || !watch.hasSettledOnChange()) {
            return false;
        }
        load(source);
        return true;
    }

    private void load(Source files) {
        try {
            X509Certificate certificate =
                    Pem.certificates(files.own.certificate()).getFirst();
            loaded = new Loaded(
                    Pem.context(files.own, files.clientAuthority), certificate, files.clientAuthority != null);
            failure = "";
            LOG.info(
                    "TLS uses the certificate in {}, which lasts until {}.",
                    files.own.certificate(),
                    certificate.getNotAfter().toInstant());
        } catch (WaypostException e) {
            failure = e.getMessage();
        }
    }

    SSLEngine engine(ListenerSpec listener) {
        SSLEngine engine = check(listener).context.createSSLEngine();
        engine.setUseClientMode(false);
        switch (listener.clientCertificates()) {
            case NONE -> engine.setWantClientAuth(false);
            case OPTIONAL -> engine.setWantClientAuth(true);
            case REQUIRED -> engine.setNeedClientAuth(true);
        }
        return engine;
    }

    void checkUsable(ListenerSpec listener) {
        check(listener);
    }

    private Loaded check(ListenerSpec listener) {
        Loaded current = loaded;
        if (current == null) {
            throw ErrorCode.CONFIGURATION.because(
                    failure + " Run waypost:tls-setup HOST, or set tlsCertificate and tlsKey.");
        }
        // Without an authority of the operator's, any public certificate would name a user.
        if (listener.clientCertificates() != ListenerSpec.ClientCertificates.NONE && !current.knowsClients) {
            throw ErrorCode.CONFIGURATION.because(
                    "clientCertificates needs tlsClientCa, the authority that signs them.");
        }
        return current;
    }

    public List<String> problems() {
        Loaded current = loaded;
        List<String> problems = new ArrayList<>();
        if (current == null) {
            return problems;
        }
        if (!failure.isEmpty()) {
            problems.add(failure + " Still using the previous TLS certificate.");
        }
        Instant end = current.certificate.getNotAfter().toInstant();
        if (end.isBefore(Instant.now().plus(Duration.ofDays(14)))) {
            problems.add("The TLS certificate lasts only until %s. Renew it with waypost:tls-setup.".formatted(end));
        }
        return problems;
    }
}
