package io.waypost.cli;

import io.waypost.WaypostException;
import java.io.IOException;
import org.osgi.annotation.versioning.ConsumerType;

/** A picocli command that runs once, on a {@link Terminal}, and fails with a {@link WaypostException}. */
@ConsumerType
public interface Verb {

    void run(Terminal terminal) throws IOException, InterruptedException;
}
