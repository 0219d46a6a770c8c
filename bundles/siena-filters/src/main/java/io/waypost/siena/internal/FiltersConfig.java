package io.waypost.siena.internal;

import io.waypost.dispatcher.config.Range;
import org.osgi.service.metatype.annotations.ObjectClassDefinition;

/** The settings in {@code etc/io.waypost.filters.cfg}, which explains each. */
@ObjectClassDefinition(name = "Waypost filters", description = "Content filters and sequences.")
public @interface FiltersConfig {

    String PID = "io.waypost.filters";

    @Range(min = 0, max = 1L << 40)
    long sequenceBudgetBytes() default 0;
}
