package io.waypost.transport;

import io.waypost.ErrorCode;
import io.waypost.text.Printable;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.UnknownHostException;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Where a hub listens, written {@code type:host:port[:threads]}, as in {@code ka:localhost:4144} or
 * {@code tls:[::1]:4145}.
 *
 * @param threads the I/O threads that a listener has to itself, or 0 if it shares the hub's. Dialling ignores it
 */
public record Address(Type type, String host, int port, int threads) {

    /** How bytes travel. */
    public enum Type {
        /** A TCP connection that is kept alive. */
        KA,
        /** The same, encrypted. */
        TLS,
        /** A TCP connection that a client keeps only while it needs one. */
        TCP,
        /** A TCP connection, and datagrams beside it for live messages. */
        UDP;

        /** The word for it in an address. */
        public String keyword() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    public static final Address DEFAULT = new Address(Type.KA, "127.0.0.1", 4144);
    public static final int HIGHEST_PORT = 65_535;

    private static final int MOST_THREADS = 256;
    private static final Pattern SYNTAX = Pattern.compile(
            "(?i)(?:(?<type>ka|tls|tcp|udp):)?(?:\\[(?<ip6>[0-9a-f:.]+(?:%\\w+)?)]|(?<host>[\\w.-]+)):(?<port>\\d{1,5})(?::(?<threads>\\d{1,9})?)?");

    public Address(Type type, String host, int port) {
        this(type, host, port, 0);
    }

    /** Reads an address; without a type it is {@code ka}. */
    public static Address parse(String text) {
        Matcher parts = SYNTAX.matcher(text.strip());
        if (!parts.matches() || Integer.parseInt(parts.group("port")) > HIGHEST_PORT) {
            throw ErrorCode.INVALID.because(
                    "%s is not an address. Write TYPE:HOST:PORT, with the type ka, tls, tcp or udp, and an IPv6 host in brackets."
                            .formatted(Printable.quote(text)));
        }
        int threads = parts.group("threads") == null ? 0 : Integer.parseInt(parts.group("threads"));
        if (parts.group("threads") != null && (threads < 1 || threads > MOST_THREADS)) {
            throw ErrorCode.INVALID.because("In %s, the number of threads must be from 1 to %d."
                    .formatted(Printable.quote(text), MOST_THREADS));
        }
        return new Address(
                parts.group("type") == null
                        ? Type.KA
                        : Type.valueOf(parts.group("type").toUpperCase(Locale.ROOT)),
                parts.group("ip6") != null ? parts.group("ip6") : parts.group("host"),
                Integer.parseInt(parts.group("port")),
                threads);
    }

    public boolean isEncrypted() {
        return type == Type.TLS;
    }

    /** Looks the host up, which may block. */
    public InetSocketAddress resolve() throws UnknownHostException {
        return new InetSocketAddress(InetAddress.getByName(host), port);
    }

    @Override
    public String toString() {
        return type.keyword()
                + ':'
                + (host.contains(":") ? '[' + host + ']' : host)
                + ':'
                + port
                + (threads > 0 ? ":" + threads : "");
    }
}
