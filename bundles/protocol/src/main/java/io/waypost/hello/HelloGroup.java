package io.waypost.hello;

import io.waypost.ErrorCode;
import io.waypost.text.Printable;
import java.net.InetAddress;
import java.net.NetworkInterface;
import java.net.SocketException;
import java.net.UnknownHostException;

/**
 * Where announcements are sent and heard.
 *
 * @param address a multicast address
 * @param network the name of a network interface, or empty for loopback
 * @param ttl how many routers what is sent may cross, plus one; 0 keeps it on this machine
 */
public record HelloGroup(String address, int port, String network, int ttl) {

    public static final String DEFAULT_ADDRESS = "239.255.41.44";
    public static final int DEFAULT_PORT = 4170;
    public static final HelloGroup DEFAULT = new HelloGroup(DEFAULT_ADDRESS, DEFAULT_PORT, "", 0);

    public HelloGroup {
        parse(address);
        if (port < 1 || port > 65_535) {
            throw ErrorCode.INVALID.because("A port is from 1 to 65535.");
        }
        if (ttl < 0 || ttl > 255) {
            throw ErrorCode.INVALID.because("A TTL is from 0 to 255.");
        }
    }

    /** Reads a multicast address, and looks up no name. */
    public static InetAddress parse(String address) {
        String octet = "(25[0-5]|2[0-4]\\d|1?\\d?\\d)";
        try {
            if (address.matches(octet + "(\\." + octet + "){3}|\\p{XDigit}+:[\\p{XDigit}:]+")) {
                InetAddress parsed = InetAddress.getByName(address);
                if (parsed.isMulticastAddress()) {
                    return parsed;
                }
            }
            throw new UnknownHostException(address);
        } catch (UnknownHostException e) {
            throw ErrorCode.INVALID.because(
                    "%s is not a multicast address, such as %s.".formatted(Printable.quote(address), DEFAULT_ADDRESS),
                    e);
        }
    }

    NetworkInterface networkInterface() throws SocketException {
        NetworkInterface found = network.isEmpty()
                ? NetworkInterface.getByInetAddress(InetAddress.getLoopbackAddress())
                : NetworkInterface.getByName(network);
        if (found == null) {
            throw new SocketException("there is no such interface, or it has no address");
        }
        return found;
    }

    @Override
    public String toString() {
        return "%s port %d on %s".formatted(address, port, network.isEmpty() ? "loopback" : Printable.escape(network));
    }
}
