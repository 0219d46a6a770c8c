package io.waypost.shell.internal;

import io.waypost.cli.Terminal;
import io.waypost.cli.Verb;
import java.io.IOException;

/** A verb that works on the container's own services and files, and so runs only in its shell. */
interface InsideVerb extends Verb {

    void runInside(ShellTerminal shell) throws IOException;

    @Override
    default void run(Terminal terminal) throws IOException {
        runInside((ShellTerminal) terminal);
    }
}
