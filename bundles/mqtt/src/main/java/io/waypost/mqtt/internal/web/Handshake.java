package io.waypost.mqtt.internal.web;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.waypost.ErrorCode;
import io.waypost.text.Printable;
import io.waypost.time.LogThrottle;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.time.Duration;
import java.util.Base64;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Answers the HTTP request that opens a WebSocket. */
public record Handshake(boolean accepted, String response) {

    private static final Logger LOG = LoggerFactory.getLogger(Handshake.class);
    private static final LogThrottle THROTTLE = new LogThrottle(Duration.ofSeconds(5));

    private static final String SALT = "258EAFA5-E914-47DA-95CA-C5AB0DC85B11";
    private static final int KEY_BYTES = 16;

    public static void checkOrigin(String origin) {
        if (!origin.matches("\\*|null|[a-zA-Z][\\w+.-]*://[^/\\s*]+/?")) {
            throw ErrorCode.CONFIGURATION.because(
                    "%s is not an origin such as https://dashboard.example.com:8443, or *."
                            .formatted(Printable.quote(origin)));
        }
    }

    /** {@code request} is all before the empty line. {@code encrypted} says whether it has come over TLS. */
    static Handshake answer(String request, List<String> allowedOrigins, boolean encrypted) {
        List<String> lines = request.lines().toList();
        Map<String, String> headers = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        lines.stream()
                .skip(1)
                .map(line -> line.split(":", 2))
                .filter(parts -> parts.length == 2)
                .forEach(parts -> headers.merge(parts[0], parts[1].strip(), (one, other) -> one + "," + other));
        String key = headers.getOrDefault("Sec-WebSocket-Key", "");
        if (!lines.getFirst().matches("GET \\S+ HTTP/1\\.1")
                || !lists(headers, "Upgrade", "websocket")
                || !lists(headers, "Connection", "upgrade")
                || !headers.containsKey("Host")
                || !isKey(key)) {
            return refuse("400 Bad Request", "This port speaks MQTT, by itself or over a WebSocket.");
        }
        if (!lists(headers, "Sec-WebSocket-Version", "13")) {
            return refuse("426 Upgrade Required\r\nSec-WebSocket-Version: 13", "Use version 13 of WebSocket.");
        }
        if (!lists(headers, "Sec-WebSocket-Protocol", "mqtt")) {
            return refuse("400 Bad Request", "Ask for the subprotocol mqtt.");
        }
        String origin = headers.get("Origin");
        if (origin != null
                && !isOwn(origin, headers.getOrDefault("Host", ""), encrypted)
                && allowedOrigins.stream()
                        .noneMatch(allowed ->
                                allowed.equals("*") || normal(allowed).equals(normal(origin)))) {
            String sentence = "Pages from %s may not connect. Add that to allowedOrigins in etc/io.waypost.mqtt.cfg."
                    .formatted(Printable.quote(origin));
            if (THROTTLE.count() > 0) {
                LOG.warn("{}", sentence);
            }
            return refuse("403 Forbidden", sentence);
        }
        return new Handshake(
                true,
                "HTTP/1.1 101 Switching Protocols\r\nUpgrade: websocket\r\nConnection: Upgrade\r\nSec-WebSocket-Protocol: mqtt\r\nSec-WebSocket-Accept: %s\r\n\r\n"
                        .formatted(proofOf(key)));
    }

    static Handshake refuse(String status, String sentence) {
        return new Handshake(
                false,
                "HTTP/1.1 %s\r\nConnection: close\r\nContent-Type: text/plain; charset=utf-8\r\nX-Content-Type-Options: nosniff\r\n\r\n%s\n"
                        .formatted(status, sentence));
    }

    private static boolean lists(Map<String, String> headers, String name, String token) {
        return Stream.of(headers.getOrDefault(name, "").split(","))
                .anyMatch(each -> each.strip().equalsIgnoreCase(token));
    }

    private static boolean isKey(String key) {
        return key.matches("[A-Za-z0-9+/]{22}==") && Base64.getDecoder().decode(key).length == KEY_BYTES;
    }

    /**
     * Libraries outside a browser give the address that they dial. Without TLS that proves nothing of a host's name, which a
     * stranger's page may have pointed here, so it counts only for an IP address or localhost.
     */
    private static boolean isOwn(String origin, String host, boolean encrypted) {
        return origin.replaceFirst("^\\w+://", "").equalsIgnoreCase(host)
                && (encrypted || host.matches("(?i)(localhost|[\\d.]+|\\[[\\p{XDigit}:.]+])(:\\d+)?"));
    }

    private static String normal(String origin) {
        return origin.toLowerCase(Locale.ROOT)
                .replaceFirst("/$", "")
                .replaceFirst("^(http:.*):80$|^(https:.*):443$", "$1$2");
    }

    private static String proofOf(String key) {
        try {
            return Base64.getEncoder()
                    .encodeToString(MessageDigest.getInstance("SHA-1").digest((key + SALT).getBytes(UTF_8)));
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException("Every JDK has SHA-1.", e);
        }
    }
}
