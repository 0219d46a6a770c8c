package io.waypost.wire;

import java.nio.file.Path;

/** The files in Karaf's {@code etc} folder by which a hub and the programs beside it find each other. */
public record Installation(Path etc) {

    public static final String ADMINISTRATOR = "admin";
    public static final String ADMINISTRATOR_FILE = "waypost-admin.password";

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

    /** The authority that signs the certificates which {@code waypost:tls-setup} makes. */
    public Path certificateAuthority() {
        return etc.resolve("waypost-ca.pem");
    }
}
