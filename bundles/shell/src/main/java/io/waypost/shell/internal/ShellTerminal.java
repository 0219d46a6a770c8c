package io.waypost.shell.internal;

import io.waypost.ErrorCode;
import io.waypost.cli.Terminal;
import io.waypost.client.Hub;
import io.waypost.dispatcher.HubStatus;
import io.waypost.message.Message;
import io.waypost.text.Printable;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Path;
import org.apache.karaf.shell.api.console.Session;
import org.osgi.framework.BundleContext;

/** A Karaf shell session as a verb's terminal. Karaf points the standard streams at the running command's pipe. */
final class ShellTerminal implements Terminal, AutoCloseable {

    final Services services;
    private final Session session;

    ShellTerminal(BundleContext context, Session session) {
        this.services = new Services(context);
        this.session = session;
    }

    @Override
    public InputStream in() {
        return System.in;
    }

    @Override
    public OutputStream out() {
        return System.out;
    }

    @Override
    public void note(String line) {
        System.err.println(Printable.escape(line));
        System.err.flush();
    }

    @Override
    public boolean isScreen() {
        return true;
    }

    @Override
    public Hub connect(String name) {
        return services.borrow(Hub.class, "The hub is not ready. See waypost:status.");
    }

    @Override
    public Message status() {
        return services.borrow(HubStatus.class, "The dispatcher is not running. See bundle:list and the log.")
                .report();
    }

    /** A relative path starts at the shell's current folder. */
    Path resolve(Path file) {
        return session.currentDir().resolve(file);
    }

    String askSecret(String prompt) throws IOException {
        try {
            return session.readLine(prompt, '*');
        } catch (UnsupportedOperationException e) {
            throw ErrorCode.INVALID.because("There is no terminal to ask for a password. Give --password-file.", e);
        }
    }

    @Override
    public void close() {
        services.close();
    }
}
