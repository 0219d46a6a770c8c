package io.waypost.broker.internal;

import io.waypost.dispatcher.config.Range;
import org.osgi.service.metatype.annotations.ObjectClassDefinition;

/** The settings in {@code etc/io.waypost.broker.cfg}, which explains each. */
@ObjectClassDefinition(name = "Waypost broker", description = "Topics and subscriptions.")
public @interface BrokerConfig {

    String PID = "io.waypost.broker";

    boolean echo() default true;

    @Range
    int maxSubscriptionsPerUser() default 250_000;

    @Range(min = 0, max = 1L << 40)
    long subscriptionBudgetBytes() default 0;

    @Range(min = 0, max = 1L << 40)
    long retainedBudgetBytes() default 0;

    @Range(max = 1 << 20)
    int maxFilterBytes() default 65_536;

    String[] requiredHooks() default {};
}
