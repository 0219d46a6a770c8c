package io.waypost.cli;

import io.waypost.ErrorCode;
import io.waypost.WaypostException;
import io.waypost.client.Hub;
import io.waypost.message.Message;
import io.waypost.wire.Names;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import org.osgi.annotation.versioning.ConsumerType;

/** Where a verb runs: in a process of its own, or in the Karaf shell. Used by the verb's thread. */
@ConsumerType
public interface Terminal {

    InputStream in();

    /** Whether something has been piped in, and is waiting. */
    default boolean hasInput() throws IOException {
        return in().available() > 0;
    }

    OutputStream out();

    /** Says something to the person, apart from the output. */
    void note(String line);

    /** Whether the output goes to a screen, which would obey control characters in other people's messages. */
    boolean isScreen();

    /** A variable of the process's environment, which a shell inside Karaf does not have. */
    Optional<String> variable(String name);

    /** Returns the next line that the person types, or of the input. There is none at its end. */
    Optional<String> readLine(String prompt) throws IOException;

    /** Where a file that the person has named is. */
    default Path resolve(Path file) {
        return file;
    }

    /** Opens a client, which the verb closes. */
    Hub connect(String name, Message attributes);

    /** Opens a client for what only that user may do, if this terminal has a choice of users. */
    default Hub connectAs(String user, String name) {
        return connect(name, Message.EMPTY);
    }

    default Message status(boolean withConnections) {
        return ask(Names.STATUS, Message.of("connections", withConnections));
    }

    default Message ask(String action, Message request) {
        try (Hub hub = connect("waypost action", Message.EMPTY)) {
            return await(hub.action(action).request(request));
        }
    }

    static <T> T await(Future<T> answer) {
        try {
            return answer.get();
        } catch (ExecutionException e) {
            throw WaypostException.from(e, ErrorCode.FAILED);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw ErrorCode.CLOSED.because("Interrupted.", e);
        }
    }
}
