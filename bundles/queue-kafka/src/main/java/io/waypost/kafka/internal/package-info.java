/** Queues on Apache Kafka: a topic of one partition for each, read through share groups, or in order through a consumer group. */
@NullMarked
package io.waypost.kafka.internal;

import org.jspecify.annotations.NullMarked;
