package io.waypost.transport;

import io.waypost.ErrorCode;
import io.waypost.text.Printable;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.UnknownHostException;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Where a hub listens, written {@code type:host:port}, as in {@code ka:localhost:4144} or {@code tls:[::1]:4145}. */
public record Address(Type type, String host, int port) {

    /** How bytes travel. */
    public enum Type {
        /** A TCP connection that is kept alive. */
        KA,
        /** The same, encrypted. */
        TLS
    }

    public static final Address DEFAULT = new Address(Type.KA, "127.0.0.1", 4144);

    private static final Pattern SYNTAX =
            Pattern.compile("(?i)(?:(ka|tls):)?(?:\\[([0-9a-f:.]+(?:%\\w+)?)]|([\\w.-]+)):(\\d{1,5})");

    /** Reads an address; without a type it is {@code ka}. */
    public static Address parse(String text) {
        Matcher parts = SYNTAX.matcher(text.strip());
        if (!parts.matches() || Integer.parseInt(parts.group(4)) > 65_535) {
            throw ErrorCode.INVALID.because(
                    "%s is not an address. Write ka:HOST:PORT or tls:HOST:PORT.".formatted(Printable.quote(text)));
        }
        return new Address(
                "tls".equalsIgnoreCase(parts.group(1)) ? Type.TLS : Type.KA,
                parts.group(2) != null ? parts.group(2) : parts.group(3),
                Integer.parseInt(parts.group(4)));
    }

    /** Looks the host up, which may block. */
    public InetSocketAddress resolve() throws UnknownHostException {
        return new InetSocketAddress(InetAddress.getByName(host), port);
    }

    @Override
    public String toString() {
        return type.name().toLowerCase(Locale.ROOT) + ':' + (host.contains(":") ? '[' + host + ']' : host) + ':' + port;
    }
}
