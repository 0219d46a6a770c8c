package io.waypost.events.internal;

import io.waypost.dispatcher.config.Range;
import org.osgi.service.metatype.annotations.ObjectClassDefinition;

/** The keys of {@code etc/io.waypost.events.cfg}, which explains them. */
@ObjectClassDefinition(
        name = "Waypost Event Admin bridge",
        description = "Which topics cross between Event Admin and the hub.")
public @interface EventsConfig {

    String PID = "io.waypost.events";

    String[] toHub() default {};

    String[] fromHub() default {};

    @Range
    int bufferBytes() default 16 << 20;
}
