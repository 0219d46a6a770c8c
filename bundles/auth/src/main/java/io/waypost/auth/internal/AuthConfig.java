package io.waypost.auth.internal;

import io.waypost.dispatcher.config.Range;
import org.osgi.service.metatype.annotations.ObjectClassDefinition;

/** The settings in {@code etc/io.waypost.auth.cfg}, which explains each. */
@ObjectClassDefinition(name = "Waypost auth", description = "How clients' passwords are checked.")
public @interface AuthConfig {

    String PID = "io.waypost.auth";

    String realm() default WaypostRealm.NAME;

    @Range(min = 1000, max = 10_000_000)
    int hashIterations() default 220_000;
}
