package io.waypost.kafka.internal;

import io.waypost.dispatcher.config.Range;
import org.osgi.service.metatype.annotations.ObjectClassDefinition;

/** The hub's own keys in {@code etc/io.waypost.kafka.cfg}, which explains them. */
@ObjectClassDefinition(name = "Waypost queues on Kafka", description = "The Kafka cluster for external queues.")
public @interface KafkaConfig {

    String PID = "io.waypost.kafka";

    String topicPrefix() default "waypost.";

    @Range(min = 0, max = 100)
    int replicationFactor() default 0;

    @Range(min = 2, max = 60)
    int timeoutSeconds() default 20;

    @Range
    int maxQueuesPerUser() default 500;

    @Range
    int maxGroupsPerQueue() default 100;

    @Range
    int maxReaders() default 256;
}
