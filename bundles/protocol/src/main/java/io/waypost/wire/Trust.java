package io.waypost.wire;

import static java.util.Objects.requireNonNull;

import io.waypost.ErrorCode;
import io.waypost.WaypostException;
import io.waypost.transport.Address;
import io.waypost.transport.Connection;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.UnknownHostException;
import java.security.cert.CertificateException;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.SSLParameters;
import org.jspecify.annotations.Nullable;
import org.osgi.annotation.versioning.ConsumerType;

/**
 * How whoever dials a hub, be it a client or another hub, makes sure whom it has reached.
 *
 * @param key if given, no other hub is accepted, even over TLS
 * @param loopback whether being on a loopback address is enough
 */
public record Trust(@Nullable HubKey key, @Nullable SSLContext tls, boolean loopback) {

    public static final String NO_GREETING =
            "No greeting came. Is it a Waypost hub, and do both ends agree on ka or tls?";

    /** Opens a connection. */
    @ConsumerType
    public interface Dial<T> {
        T to(InetSocketAddress socket) throws IOException;
    }

    /** Looks an address up and dials it, and puts a failure of either into words. */
    public static <T> T reach(Address address, Dial<T> dial) {
        try {
            return dial.to(address.resolve());
        } catch (UnknownHostException e) {
            throw ErrorCode.DISCONNECTED.because("Cannot reach %s: no such host.".formatted(address), e);
        } catch (IOException e) {
            throw ErrorCode.DISCONNECTED.because(
                    "Cannot reach %s: %s.".formatted(address, WaypostException.describe(e)), e);
        }
    }

    /** Whether nobody on the way can read what is sent there. Looks the host up, which may block. */
    public static boolean isConfidential(Address address) {
        return address.isEncrypted()
                || reach(address, socket -> socket.getAddress().isLoopbackAddress());
    }

    /** Returns null for an address that is not encrypted. */
    public @Nullable SSLEngine engine(Address address) {
        if (!address.isEncrypted()) {
            return null;
        }
        SSLEngine engine = requireNonNull(tls).createSSLEngine(address.host(), address.port());
        engine.setUseClientMode(true);
        SSLParameters parameters = engine.getSSLParameters();
        parameters.setEndpointIdentificationAlgorithm("HTTPS");
        engine.setSSLParameters(parameters);
        return engine;
    }

    /** Fails unless that identity may be given to the hub that has shown this key. */
    public void verify(HubKey shown, Connection connection, Identity identity) {
        if (key != null) {
            if (!key.equals(shown)) {
                throw ErrorCode.UNVERIFIED.because(
                        "This is not the expected hub: its key is another. No password was sent.");
            }
        } else if (identity.login() != null
                && !connection.isEncrypted()
                && !(loopback
                        && requireNonNull(connection.remote()).getAddress().isLoopbackAddress())) {
            throw ErrorCode.UNVERIFIED.because(
                    "The hub cannot be verified, so no password was sent. Use a tls address, or give the hub's key from its etc/waypost-hub.pub.");
        }
    }

    /** Puts the failure of a TLS handshake into words. */
    public static WaypostException explain(Throwable failure) {
        String cause = WaypostException.describeRoot(failure);
        return failure.getCause() instanceof CertificateException
                ? ErrorCode.UNVERIFIED.because(
                        "The hub's certificate is not trusted for this host: %s. Dial a name that it is for, and give its authority with --ca or trust()."
                                .formatted(cause),
                        failure)
                : ErrorCode.DISCONNECTED.because(
                        "TLS failed: %s. Do both ends agree on ka or tls, and on client certificates?".formatted(cause),
                        failure);
    }
}
