package io.waypost.dispatcher.internal.listen;

import static java.util.Objects.requireNonNull;

import io.waypost.ErrorCode;
import io.waypost.WaypostException;
import io.waypost.text.TextFiles;
import io.waypost.transport.Address;
import io.waypost.transport.Transport;
import io.waypost.wire.Installation;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import javax.net.ssl.SSLEngine;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Keeps the configured ports open. One that fails is reported and tried again, and the others run. */
public final class Listeners implements AutoCloseable {

    private static final Logger LOG = LoggerFactory.getLogger(Listeners.class);
    private static final int POLLS_BETWEEN_RETRIES = 10;

    /** Binds one listener. */
    public interface Opener {
        /** {@code tls} makes the engine of each connection, or is null for none. */
        Transport.Port open(
                Address address,
                InetSocketAddress socket,
                @Nullable Supplier<SSLEngine> tls,
                BooleanSupplier anonymousAllowed)
                throws IOException;
    }

    private final Opener opener;
    private final Path addressFile;
    private final ServerTls tls;
    private final Map<Address, Transport.Port> open = new LinkedHashMap<>();
    private final Map<Address, String> failures = new LinkedHashMap<>();
    private volatile Map<Address, ListenerSpec> wanted = Map.of();
    private @Nullable List<Address> published;
    private String advertisedHost = "";
    private int polls;

    public Listeners(Path addressFile, ServerTls tls, Opener opener) {
        this.addressFile = addressFile;
        this.tls = tls;
        this.opener = opener;
    }

    public synchronized void configure(List<String> listeners, String advertised) {
        advertisedHost = advertised;
        Map<Address, ListenerSpec> next = new LinkedHashMap<>();
        listeners.stream()
                .map(text -> ListenerSpec.parse(text).shifted(Installation.portOffset()))
                .forEach(listener -> next.put(listener.address(), listener));
        for (Address address : List.copyOf(open.keySet())) {
            ListenerSpec listener = next.get(address);
            if (listener == null
                    || listener.plaintext()
                            != requireNonNull(wanted.get(address)).plaintext()) {
                requireNonNull(open.remove(address)).close();
            }
        }
        wanted = next;
        failures.clear();

        openMissing();
    }

    public synchronized void poll(boolean tlsChanged) {
        if (tlsChanged || ++polls % POLLS_BETWEEN_RETRIES == 0) {
            openMissing();
        }
    }

    private void openMissing() {
        wanted.forEach((address, listener) -> {
            try {
                if (address.type() == Address.Type.TLS) {
                    tls.checkUsable(listener);
                }
                if (!open.containsKey(address)) {
                    open.put(address, listen(listener));
                    LOG.info("Listening on {}.", bound(address));
                }
                failures.remove(address);
            } catch (IOException | WaypostException e) {
                String failure = "Cannot listen on %s: %s".formatted(address, WaypostException.describe(e));
                if (!failure.equals(failures.put(address, failure))) {
                    LOG.error(failure);
                }
            }
        });
        publish();
    }

    private Transport.Port listen(ListenerSpec listener) throws IOException {
        Address address = listener.address();
        if (address.port() > Address.HIGHEST_PORT) {
            throw ErrorCode.CONFIGURATION.because("there is no such port. Lower WAYPOST_PORT_OFFSET in bin/setenv.");
        }
        InetSocketAddress socket = address.resolve();
        boolean encrypted = address.type() == Address.Type.TLS;
        if (!encrypted && !listener.plaintext() && !socket.getAddress().isLoopbackAddress()) {
            throw ErrorCode.CONFIGURATION.because(
                    "beyond loopback a listener needs TLS. Run waypost:tls-setup HOST, or add ;plaintext=true to it.");
        }
        BooleanSupplier anonymous = () -> {
            ListenerSpec current = wanted.get(address);
            return current != null && current.anonymous();
        };
        return opener.open(
                address,
                socket,
                encrypted ? () -> tls.engine(wanted.getOrDefault(address, listener)) : null,
                anonymous);
    }

    private Address bound(Address address) {
        return new Address(
                address.type(),
                address.host(),
                requireNonNull(open.get(address)).number());
    }

    /** The addresses in use, with the port that was picked for a 0. */
    public synchronized List<Address> addresses() {
        return open.keySet().stream()
                .filter(address -> !failures.containsKey(address))
                .map(this::bound)
                .toList();
    }

    /** A listener on every interface is reached by loopback, unless its certificate wants the advertised host. */
    private Address dialable(Address address) {
        if (!address.host().matches("[0.:]+")) {
            return address;
        }
        boolean named = address.type() == Address.Type.TLS && !advertisedHost.isEmpty();
        return new Address(address.type(), named ? advertisedHost : Address.DEFAULT.host(), address.port());
    }

    /** Lets {@code bin/waypost} find the hub. */
    private void publish() {
        List<Address> addresses = addresses().stream().map(this::dialable).toList();
        if (!addresses.equals(published)) {
            published = addresses;
            try {
                TextFiles.write(
                        addressFile,
                        addresses.stream().map(address -> address + "\n").collect(Collectors.joining()));
            } catch (WaypostException e) {
                LOG.warn("{} bin/waypost will need --hub.", e.getMessage());
            }
        }
    }

    public synchronized List<String> problems() {
        return List.copyOf(failures.values());
    }

    /** Leaves the connections open, and the address file for clients that wait for the hub's return. */
    @Override
    public synchronized void close() {
        open.values().forEach(Transport.Port::close);
        open.clear();
        wanted = Map.of();
    }
}
