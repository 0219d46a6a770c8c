package io.waypost.client.internal;

import static java.util.Objects.requireNonNull;

import io.waypost.ErrorCode;
import io.waypost.WaypostException;
import io.waypost.bytes.ByteReader;
import io.waypost.transport.Address;
import io.waypost.wire.HubKey;
import io.waypost.wire.Identify;
import io.waypost.wire.Identity;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.UnknownHostException;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.SSLParameters;
import org.jspecify.annotations.Nullable;

/** Reaches a hub at an address, and logs in once it is sure whom it has reached. */
public record SocketDialer(Address address, Identity identity, Trust trust) implements Dialer {

    /** A hub greets at once, so a silent address is given up early in favour of the next. */
    private static final Duration LONGEST_DIAL = Duration.ofSeconds(10);

    /**
     * How a hub may be verified.
     *
     * @param key if given, no other hub is accepted, even over TLS
     * @param loopback whether being on a loopback address is enough
     */
    public record Trust(@Nullable HubKey key, @Nullable SSLContext tls, boolean loopback) {}

    @Override
    public Link dial(Call call) {
        Duration prompt = Collections.min(List.of(call.timeout(), LONGEST_DIAL));
        InetSocketAddress socket;
        Link link;
        try {
            socket = address.resolve();
            link = call.runtime().transport().dial(socket, engine(), prompt, call.links());
        } catch (UnknownHostException e) {
            throw ErrorCode.DISCONNECTED.because("Cannot reach %s: no such host.".formatted(address), e);
        } catch (IOException e) {
            throw ErrorCode.DISCONNECTED.because(
                    "Cannot reach %s: %s.".formatted(address, WaypostException.describe(e)), e);
        }
        try {
            Identify greeting = Identify.read(ByteReader.of(link.await(link.greeting, prompt, Link.NO_GREETING)));
            verify(greeting.hubKey(), socket);
            link.identify(greeting.answer(identity.after(call.previous())));
            link.awaitWelcome(call.timeout());
            return link;
        } catch (WaypostException e) {
            link.abort(e);
            throw e.code().because("%s: %s".formatted(address, e.getMessage()), e);
        }
    }

    /** The host is left out, since a hub and its clients often know it by different names. */
    @Override
    public boolean mayReach(Address listener) {
        return listener.type() == address.type() && listener.port() == address.port();
    }

    private @Nullable SSLEngine engine() {
        if (address.type() != Address.Type.TLS) {
            return null;
        }
        SSLEngine engine = requireNonNull(trust.tls).createSSLEngine(address.host(), address.port());
        engine.setUseClientMode(true);
        SSLParameters parameters = engine.getSSLParameters();
        parameters.setEndpointIdentificationAlgorithm("HTTPS");
        engine.setSSLParameters(parameters);
        return engine;
    }

    private void verify(HubKey shown, InetSocketAddress socket) {
        if (trust.key != null) {
            if (!trust.key.equals(shown)) {
                throw ErrorCode.UNVERIFIED.because(
                        "This is not the expected hub: its key is another. No password was sent.");
            }
        } else if (identity.login() != null
                && address.type() != Address.Type.TLS
                && !(trust.loopback && socket.getAddress().isLoopbackAddress())) {
            throw ErrorCode.UNVERIFIED.because(
                    "The hub cannot be verified, so no password was sent. Use a tls address, or give the hub's key from its etc/waypost-hub.pub.");
        }
    }
}
