package io.waypost.stage.internal;

import io.waypost.dispatcher.config.Range;

/** The keys under {@code profile.NAME.} in {@code etc/io.waypost.stage.cfg}, which explains each. */
public @interface ProfileConfig {

    String command() default "";

    String arguments() default "";

    String directory() default "";

    String[] role() default {};

    @Range(max = 1000)
    int maxInstances() default 8;

    String restart() default "on-failure";

    @Range(max = 3600)
    int startSeconds() default 30;

    @Range(max = 3600)
    int stopSeconds() default 5;
}
