package io.waypost.multicast.internal;

import io.waypost.dispatcher.config.Range;
import io.waypost.hello.HelloGroup;
import org.osgi.service.metatype.annotations.ObjectClassDefinition;

/** The settings in {@code etc/io.waypost.hello.cfg}, which explains each. */
@ObjectClassDefinition(name = "Waypost multicast hello", description = "Where and how often the hub announces itself.")
public @interface HelloConfig {

    String PID = "io.waypost.hello";

    String group() default HelloGroup.DEFAULT_ADDRESS;

    @Range(min = 0, max = 65_535)
    int port() default HelloGroup.DEFAULT_PORT;

    String networkInterface() default "";

    @Range(min = 0, max = 255)
    int ttl() default 0;

    @Range(min = 0, max = 86_400)
    int intervalSeconds() default 10;
}
