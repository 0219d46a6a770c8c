package io.waypost.queue.internal;

import io.waypost.dispatcher.config.Range;
import org.osgi.service.metatype.annotations.ObjectClassDefinition;

/** The keys of {@code etc/io.waypost.queue.cfg}, which explains them. */
@ObjectClassDefinition(name = "Waypost queues", description = "Queues and mailboxes.")
public @interface QueueConfig {

    String PID = "io.waypost.queue";

    @Range
    int maxQueuesPerUser() default 20_000;

    @Range
    int maxGroupsPerQueue() default 1000;

    @Range(min = 0, max = 1L << 50)
    long maxMailboxBytes() default 1 << 30;

    @Range(min = 0, max = 1L << 40)
    long definitionBudgetBytes() default 0;

    @Range(min = 0, max = 1L << 40)
    long inMemoryBudgetBytes() default 0;

    @Range(max = 1 << 20)
    int maxFilterBytes() default 65_536;

    String[] externalQueues() default {};

    String[] externalMailboxes() default {};
}
