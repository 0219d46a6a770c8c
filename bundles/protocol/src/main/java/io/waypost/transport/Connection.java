package io.waypost.transport;

import java.net.InetSocketAddress;
import java.security.cert.X509Certificate;
import org.jspecify.annotations.Nullable;
import org.osgi.annotation.versioning.ProviderType;

/** One open stream, as its {@link Endpoint} steers it. Any thread may call it, and no call blocks. */
@ProviderType
public interface Connection {

    /**
     * Sends what the endpoint has ready. This may call the endpoint before it returns, so hold none of its locks. Calls
     * that follow each other closely are served by one write.
     */
    void flush();

    /** Stops or resumes reading. Bytes that have been read already still arrive. */
    void pauseReading(boolean paused);

    /** Closes without sending any more. */
    void close();

    /** The other side's address, or null inside the container. */
    @Nullable
    InetSocketAddress remote();

    boolean isEncrypted();

    /** The certificate that the other side has proved to own, if any. */
    @Nullable
    X509Certificate peerCertificate();
}
