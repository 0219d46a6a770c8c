package io.waypost.client;

import io.waypost.ErrorCode;
import io.waypost.WaypostException;
import io.waypost.client.internal.ClientHub;
import io.waypost.client.internal.Dialer;
import io.waypost.client.internal.Redial;
import io.waypost.client.internal.SocketDialer;
import io.waypost.client.internal.Tuning;
import io.waypost.hello.HelloGroup;
import io.waypost.message.Message;
import io.waypost.peer.PeerNames;
import io.waypost.text.TextFiles;
import io.waypost.transport.Address;
import io.waypost.transport.Pem;
import io.waypost.wire.HubKey;
import io.waypost.wire.Identity;
import io.waypost.wire.Installation;
import io.waypost.wire.Trust;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import javax.net.ssl.SSLContext;
import org.jspecify.annotations.Nullable;

/**
 * The settings of a client that is about to connect. For one thread at a time.
 *
 * <p>A password is given only to a hub that has been verified, by TLS or by {@link #hubKey}, or that is on a loopback
 * address.
 */
public final class Connector {

    private final String name;
    private final List<String> givenAddresses;
    private final Message.Builder attributes = Message.builder();
    private Identity.@Nullable Login login;
    private @Nullable HubKey hubKey;
    private boolean trustsLoopback = true;
    private @Nullable Path authority;
    private Pem.@Nullable Credentials certificate;
    private @Nullable SSLContext tls;
    private Tuning tuning = Tuning.DEFAULT;
    private Duration patience = Duration.ZERO;

    Connector(String name, List<String> givenAddresses) {
        this.name = name;
        this.givenAddresses = givenAddresses;
    }

    /** Adds to what other clients are shown of this one, which may take 1 KiB in all. */
    public Connector attribute(String attribute, @Nullable Object value) {
        attributes.attribute(attribute, value);
        return this;
    }

    public Connector login(String user, String password) {
        login = new Identity.Login(user, password);
        return this;
    }

    /**
     * Takes the password from a file's first line. The administrator's file is never given to an unverified hub, even on
     * loopback, and brings the key of the hub that it lies beside.
     */
    public Connector login(String user, Path passwordFile) {
        if (passwordFile.endsWith(Installation.ADMINISTRATOR_FILE)) {
            trustsLoopback = false;
            Path key = new Installation(passwordFile.resolveSibling("")).hubKey();
            if (hubKey == null && Files.exists(key)) {
                hubKey = HubKey.read(key);
            }
        }
        return login(user, TextFiles.readSecret(passwordFile));
    }

    /** Accepts only the hub with this lasting key, which is the text in its {@code etc/waypost-hub.pub}. */
    public Connector hubKey(String key) {
        hubKey = HubKey.parse(key);
        return this;
    }

    /** Accepts a hub's TLS certificate only from the authorities in this PEM file, in place of the JDK's. */
    public Connector trust(Path authorities) {
        authority = authorities;
        return this;
    }

    /** Shows a TLS certificate. Without a password, its common name is the user. */
    public Connector certificate(Path certificateFile, Path keyFile) {
        certificate = new Pem.Credentials(certificateFile, keyFile);
        return this;
    }

    /** Replaces {@link #trust} and {@link #certificate}. The host name is still checked. */
    public Connector tls(SSLContext context) {
        tls = context;
        return this;
    }

    /** How long a call waits for a hub that is away, a request for its reply, and a handshake for each answer. 30 s by default. */
    public Connector timeout(Duration timeout) {
        tuning = new Tuning(timeout, tuning.sendBufferBytes(), tuning.listenerBufferBytes(), tuning.redial());
        return this;
    }

    /** How much may be published while the hub is away, before {@code publish} waits. 8 MiB by default. */
    public Connector sendBuffer(int bytes) {
        tuning = new Tuning(tuning.timeout(), bytes, tuning.listenerBufferBytes(), tuning.redial());
        return this;
    }

    /** How far a listener may fall behind before its publishers are slowed. 16 MiB by default. */
    public Connector listenerBuffer(int bytes) {
        tuning = new Tuning(tuning.timeout(), tuning.sendBufferBytes(), bytes, tuning.redial());
        return this;
    }

    /** The pause after a failed round of addresses, which doubles up to the longest. 50 ms and 3 s by default. */
    public Connector redialPause(Duration first, Duration longest) {
        tuning = tuning.with(new Redial(first, longest, tuning.redial().hello()));
        return this;
    }

    /** Where a waiting client listens for its hub's announcement, to redial at once. Null is nowhere. */
    public Connector hello(@Nullable HelloGroup group) {
        tuning = tuning.with(new Redial(tuning.redial().first(), tuning.redial().longest(), group));
        return this;
    }

    /** Keeps trying the first connection for this long. By default each address is tried once. */
    public Connector waitForHub(Duration longest) {
        patience = longest;
        return this;
    }

    /**
     * Connects to the first address that works, and from then on reconnects to any of them as needed.
     *
     * @param addresses such as {@code ka:localhost:4144} or {@code tls:hub.example.com:4145}
     * @throws WaypostException if none works
     */
    public Hub connect(String... addresses) {
        List<String> wanted = addresses.length == 0 ? givenAddresses : List.of(addresses);
        if (wanted.isEmpty()) {
            throw ErrorCode.INVALID.because("Give the hub's address, such as %s.".formatted(Address.DEFAULT));
        }
        List<Address> parsed = wanted.stream().map(Address::parse).toList();
        SSLContext context = tls;
        if (context == null && parsed.stream().anyMatch(address -> address.type() == Address.Type.TLS)) {
            context = Pem.context(certificate, authority);
        }
        if (context == null && (certificate != null || authority != null)) {
            throw ErrorCode.CONFIGURATION.because(
                    "A certificate was given, but no address is encrypted. Write tls:HOST:PORT.");
        }
        PeerNames.checkName(name);
        Identity identity = new Identity(name, attributes.build(), login, null);
        Trust trust = new Trust(hubKey, context, trustsLoopback);
        return ClientHub.connect(
                parsed.stream()
                        .<Dialer>map(address -> new SocketDialer(address, identity, trust))
                        .toList(),
                tuning,
                patience);
    }
}
