package io.waypost.stage.internal;

import io.waypost.ErrorCode;
import io.waypost.dispatcher.Sessions;
import io.waypost.dispatcher.access.Credential;
import io.waypost.text.TextFiles;
import io.waypost.transport.Address;
import io.waypost.wire.Environment;
import io.waypost.wire.Installation;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;

/** Starts workers' processes, each with a credential of its own in its environment. */
record Launcher(Sessions sessions, Installation installation, Path base) {

    /** The rest of the hub's environment may hold secrets, and is not a worker's business. */
    private static final Pattern INHERITED = Pattern.compile("PATH|HOME|USER|LANG|LC_.*|TZ|TMPDIR|JAVA_HOME");

    Run launch(Profile profile, String name, Output output) {
        ProcessBuilder builder = profile.toProcess(base).redirectErrorStream(true);
        Map<String, String> environment = builder.environment();
        environment.keySet().removeIf(variable -> !INHERITED.matcher(variable).matches());
        Address address = installation.localAddress();
        environment.put(Environment.HUB, address.toString());
        environment.put(Environment.HUB_KEY, TextFiles.readSecret(installation.hubKey()));
        environment.put(Environment.NAME, name);
        if (address.type() == Address.Type.TLS && Files.exists(installation.certificateAuthority())) {
            environment.put(
                    Environment.AUTHORITY,
                    installation.certificateAuthority().toAbsolutePath().toString());
        }
        environment.putAll(profile.environment());
        Credential credential = sessions.issue(
                profile.user(), Set.copyOf(List.of(profile.config().role())));
        environment.put(Environment.USER, credential.user());
        environment.put(Environment.PASSWORD, credential.password());
        try {
            return new Run(
                    builder.start(),
                    credential,
                    output,
                    Duration.ofSeconds(profile.config().stopSeconds()));
        } catch (IOException e) {
            credential.close();
            throw ErrorCode.FAILED.because(profile.explain(e, base), e);
        }
    }
}
