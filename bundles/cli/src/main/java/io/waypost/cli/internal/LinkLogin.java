package io.waypost.cli.internal;

import io.waypost.cli.Terminal;
import io.waypost.text.TextFiles;
import io.waypost.transport.Pem;
import io.waypost.wire.HubKey;
import io.waypost.wire.Installation;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** How a hub is to log in to another and verify it, as far as a command says. Files are read here, and their text is sent. */
record LinkLogin(
        @Nullable String user,
        @Nullable Path passwordFile,
        @Nullable Path authority,
        @Nullable String hubKey,
        @Nullable String role,
        boolean plaintext) {

    Map<String, Object> read(Terminal terminal) {
        Map<String, Object> given = new HashMap<>();
        Optional.ofNullable(user).ifPresent(name -> given.put("user", name));
        Optional.ofNullable(role).ifPresent(name -> given.put("role", name));
        if (plaintext) {
            given.put("plaintext", true);
        }
        if (passwordFile != null) {
            Path file = terminal.resolve(passwordFile);
            given.put("password", TextFiles.readSecret(file));
            // The administrator's password goes only to the hub that it lies beside.
            if (file.endsWith(Installation.ADMINISTRATOR_FILE) && hubKey == null) {
                given.put(
                        "hubKey",
                        HubKey.read(new Installation(file.resolveSibling("")).hubKey())
                                .toString());
            }
        }
        if (authority != null) {
            Path file = terminal.resolve(authority);
            // The file may hold a private key too.
            given.put("ca", Pem.certificates(file).stream().map(Pem::encode).collect(Collectors.joining()));
        }
        if (hubKey != null) {
            Path file = terminal.resolve(Path.of(hubKey));
            given.put("hubKey", (Files.exists(file) ? HubKey.read(file) : HubKey.parse(hubKey)).toString());
        }
        return given;
    }
}
