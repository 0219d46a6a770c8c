package io.waypost.store.internal;

import io.waypost.dispatcher.config.Range;
import io.waypost.store.StoreFolder;
import org.osgi.service.metatype.annotations.ObjectClassDefinition;

/** The keys of {@code etc/io.waypost.store.cfg}, which explains them. */
@ObjectClassDefinition(name = "Waypost store")
@interface StoreConfig {

    String PID = "io.waypost.store";

    String directory() default StoreFolder.DEFAULT_DIRECTORY;

    @Range(min = 4 << 20, max = 1L << 50)
    long reserveBytes() default 256 << 20;
}
