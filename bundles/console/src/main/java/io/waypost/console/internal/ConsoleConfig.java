package io.waypost.console.internal;

import io.waypost.dispatcher.config.Range;
import org.osgi.service.metatype.annotations.ObjectClassDefinition;

/** The keys of {@code etc/io.waypost.console.cfg}, which explains them. */
@ObjectClassDefinition(name = "Waypost console", description = "The web page, the HTTP API, metrics and health.")
public @interface ConsoleConfig {
    String PID = "io.waypost.console";

    String[] listeners() default {"tcp:127.0.0.1:8144"};

    @Range(max = 100_000)
    int maxConnections() default 1000;

    @Range(min = 0)
    int maxStreams() default 0;

    @Range
    int sessionIdleSeconds() default 1800;
}
