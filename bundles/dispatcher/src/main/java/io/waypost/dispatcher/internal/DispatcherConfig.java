package io.waypost.dispatcher.internal;

import io.waypost.dispatcher.config.Range;
import io.waypost.message.MessageLimits;
import org.osgi.service.metatype.annotations.ObjectClassDefinition;

/** The settings in {@code etc/io.waypost.dispatcher.cfg}, which explains each. */
@ObjectClassDefinition(name = "Waypost dispatcher", description = "Where the hub listens, and its limits.")
public @interface DispatcherConfig {

    String PID = "io.waypost.dispatcher";

    String name() default "";

    String advertisedHost() default "";

    String[] listeners() default "ka:127.0.0.1:4144";

    String tlsCertificate() default "waypost-tls.pem";

    String tlsKey() default "waypost-tls.pem";

    String tlsClientCa() default "";

    @Range(min = 1024, max = 1 << 29)
    int maxMessageBytes() default 16 << 20;

    @Range
    int maxAttributes() default 1024;

    @Range(max = MessageLimits.DEEPEST_NESTING)
    int maxNesting() default 32;

    @Range(max = 2048)
    int maxTopicBytes() default 1024;

    @Range(min = 1 << 16, max = 1L << 40)
    long maxOutboxBytes() default 64 << 20;

    @Range(min = 0, max = 1L << 40)
    long memoryBudgetBytes() default 0;

    @Range
    int maxConnections() default 20_000;

    @Range
    int maxPendingLogins() default 1024;

    @Range
    int maxPendingRequests() default 100_000;

    @Range
    int maxLinks() default 100_000;

    @Range(max = 3600)
    int identifySeconds() default 10;

    @Range(max = 3600)
    int heartbeatSeconds() default 5;

    @Range(max = 3600)
    int stallSeconds() default 5;

    @Range(max = 3600)
    int serviceWaitSeconds() default 5;

    @Range(max = 3600)
    int handlerSeconds() default 10;

    String[] requiredExtensions() default {};
}
