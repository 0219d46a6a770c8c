package io.waypost.overlay.internal;

import io.waypost.dispatcher.config.Range;
import org.osgi.service.metatype.annotations.ObjectClassDefinition;

/** The keys of {@code etc/io.waypost.overlay.cfg}, which explains them. */
@ObjectClassDefinition(name = "Waypost overlay", description = "Links and routing between hubs.")
public @interface OverlayConfig {

    String PID = "io.waypost.overlay";

    @Range(max = 20_000)
    int maxSummary() default 2000;

    @Range(min = 0, max = 1L << 40)
    long otherHubsBudgetBytes() default 0;

    String linkUser() default "";

    String linkPasswordFile() default "waypost-link.password";

    String linkCa() default "";
}
