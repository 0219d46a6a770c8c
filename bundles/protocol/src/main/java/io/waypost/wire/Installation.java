package io.waypost.wire;

import io.waypost.ErrorCode;
import io.waypost.text.TextFiles;
import io.waypost.transport.Address;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;

/** The files in Karaf's {@code etc} folder by which a hub and the programs beside it find each other. */
public record Installation(Path etc) {

    public static final String ADMINISTRATOR = "admin";
    public static final String ADMINISTRATOR_FILE = "waypost-admin.password";

    /** What is added to every port that this process is set to listen on. */
    public static int portOffset() {
        return Math.max(0, Math.min(Address.HIGHEST_PORT, Integer.getInteger("waypost.portOffset", 0)));
    }

    public Path administratorPassword() {
        return etc.resolve(ADMINISTRATOR_FILE);
    }

    public Path users() {
        return etc.resolve("waypost.users");
    }

    public Path hubKey() {
        return etc.resolve("waypost-hub.pub");
    }

    /** Where the running hub listens, an address a line. */
    public Path addresses() {
        return etc.resolve("waypost-hub.addresses");
    }

    /** The address for a program on this machine: the first plain one, as {@code ka}, or else the first encrypted one. */
    public Address localAddress() {
        if (Files.notExists(addresses()) || Files.notExists(users())) {
            throw ErrorCode.DISCONNECTED.because("No hub has started in %s. Start it, or name another with --hub."
                    .formatted(etc.toAbsolutePath().normalize().getParent()));
        }
        return TextFiles.read(addresses())
                .lines()
                .map(Address::parse)
                .map(address ->
                        address.isEncrypted() ? address : new Address(Address.Type.KA, address.host(), address.port()))
                .min(Comparator.comparing(Address::type))
                .orElseThrow(() -> ErrorCode.DISCONNECTED.because(
                        "The local hub is listening on nothing. waypost:status in its shell, or its log, shows why."));
    }

    /** The authority that signs the certificates which {@code waypost:tls-setup} makes. */
    public Path certificateAuthority() {
        return etc.resolve("waypost-ca.pem");
    }
}
