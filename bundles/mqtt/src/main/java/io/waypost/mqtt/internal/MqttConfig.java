package io.waypost.mqtt.internal;

import io.waypost.dispatcher.config.Range;
import org.osgi.service.metatype.annotations.ObjectClassDefinition;

/** The keys of {@code etc/io.waypost.mqtt.cfg}, which explains them. */
@ObjectClassDefinition(name = "Waypost MQTT", description = "MQTT 3.1.1 and 5.0 over TCP, TLS and WebSocket.")
public @interface MqttConfig {

    String PID = "io.waypost.mqtt";

    String[] listeners() default {"tcp:127.0.0.1:1883"};

    String[] allowedOrigins() default {};

    @Range(min = 0, max = 65_535)
    int maxKeepAliveSeconds() default 0;

    @Range(max = 65_535)
    int receiveMaximum() default 4096;

    @Range(max = 32_767)
    int maxInFlight() default 1024;

    @Range(max = 32_767)
    int queueWindow() default 1;

    @Range(min = 0, max = 1024)
    int maxTopicAliases() default 64;

    @Range
    int maxSharesPerUser() default 256;

    @Range(min = 128, max = 1 << 19)
    int maxConnectBytes() default 16_384;

    @Range(max = 1L << 40)
    long maxQueuedMessages() default 100_000;

    @Range(max = 1L << 50)
    long maxQueuedBytes() default 64 << 20;

    @Range(min = 0, max = 1L << 40)
    long sessionBudgetBytes() default 0;
}
