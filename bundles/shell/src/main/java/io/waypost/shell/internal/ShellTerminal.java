package io.waypost.shell.internal;

import io.waypost.ErrorCode;
import io.waypost.WaypostException;
import io.waypost.cli.Terminal;
import io.waypost.cli.TypedLines;
import io.waypost.client.Hub;
import io.waypost.client.Hubs;
import io.waypost.dispatcher.HubStatus;
import io.waypost.message.Message;
import io.waypost.text.Printable;
import io.waypost.text.TextFiles;
import io.waypost.wire.Installation;
import java.io.FilterOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;
import java.util.Optional;
import org.apache.felix.service.command.Process;
import org.apache.karaf.shell.api.console.Session;
import org.jspecify.annotations.Nullable;
import org.osgi.framework.BundleContext;

/** A Karaf shell session as a verb's terminal. Karaf points the standard streams at the running command's pipe. */
final class ShellTerminal implements Terminal, AutoCloseable {

    final Services services;
    private final Session session;
    private @Nullable TypedLines piped;

    ShellTerminal(BundleContext context, Session session) {
        this.services = new Services(context);
        this.session = session;
    }

    /** Interrupting a read of the keyboard would close it for the rest of the session. */
    @Override
    public InputStream in() {
        if (Process.Utils.current().isTty(0)) {
            throw ErrorCode.INVALID.because(
                    "In this shell the lines come from a pipe, as in: cat FILE | waypost:pub TOPIC --lines");
        }
        return System.in;
    }

    @Override
    public boolean hasInput() throws IOException {
        return !Process.Utils.current().isTty(0) && System.in.available() > 0;
    }

    @Override
    public OutputStream out() {
        return new FilterOutputStream(System.out) {
            @Override
            public void write(byte[] bytes, int from, int length) throws IOException {
                out.write(bytes, from, length);
            }

            // A command's own stream does not pass a flush on to the screen.
            @Override
            public void flush() throws IOException {
                out.flush();
                session.getConsole().flush();
                // These streams swallow their failures, and "take" must not acknowledge what nobody has seen.
                if (((PrintStream) out).checkError() || session.getConsole().checkError()) {
                    throw new IOException("The output is closed.");
                }
            }
        };
    }

    /** Standard error would be lost when bin/client runs a script. */
    @Override
    public void note(String line) {
        session.getConsole().println(Printable.escape(line));
        session.getConsole().flush();
    }

    @Override
    public boolean isScreen() {
        return Process.Utils.current().isTty(1);
    }

    @Override
    public Optional<String> variable(String name) {
        return Optional.empty();
    }

    @Override
    public Hub connect(String name, Message attributes) {
        return hubs().connect(name, attributes);
    }

    private Hubs hubs() {
        return services.borrow(Hubs.class, "The hub is not ready. See waypost:status.");
    }

    /** The shell is a bundle, and logs in as anyone else. Like {@code bin/waypost}, it has the administrator's password. */
    @Override
    public Hub connectAs(String user, String name) {
        if (user.contains(":")) {
            return connect(name, Message.EMPTY);
        }
        try {
            InetSocketAddress here = new InetSocketAddress(InetAddress.getLoopbackAddress(), 0);
            return hubs().connect(new Hubs.Guest(name, Message.EMPTY, user, passwordOf(user), "shell", here));
        } catch (IOException e) {
            throw WaypostException.from(e, ErrorCode.FAILED);
        }
    }

    private String passwordOf(String user) throws IOException {
        Path own = services.installation().administratorPassword();
        if (user.equals(Installation.ADMINISTRATOR) && Files.exists(own)) {
            return TextFiles.readSecret(own);
        }
        return readLine("Password for %s: ".formatted(user), '*')
                .orElseThrow(() ->
                        ErrorCode.LOGIN_FAILED.because("This needs the password of user %s. Type it, or pipe it in."
                                .formatted(Printable.quote(user))));
    }

    /** A hub that is ready is asked as any client would, so that extensions which wrap the action have their say. */
    @Override
    public Message status(boolean withConnections) {
        HubStatus hub = services.borrow(HubStatus.class, "The dispatcher is not running. See bundle:list and the log.");
        Message direct = hub.report(withConnections);
        try {
            // Whatever is wrong may be what keeps actions from working.
            boolean healthy = direct.bool("ready")
                    && direct.list("problems", String.class).isEmpty();
            return healthy ? Terminal.super.status(withConnections) : direct;
        } catch (WaypostException e) {
            note("The status action failed, so this is the dispatcher's own report. " + e.getMessage());
            return direct;
        }
    }

    /** A relative path starts at the shell's current folder. */
    @Override
    public Path resolve(Path file) {
        return session.currentDir().resolve(file);
    }

    @Override
    public Optional<String> readLine(String prompt) throws IOException {
        return readLine(prompt, null);
    }

    private Optional<String> readLine(String prompt, @Nullable Character mask) throws IOException {
        if (!Process.Utils.current().isTty(0)) {
            piped = Objects.requireNonNullElseGet(piped, () -> new TypedLines(System.in));
            return piped.next();
        }
        try {
            return Optional.ofNullable(session.readLine(prompt, mask));
        } catch (RuntimeException e) {
            // There is no terminal, or this is the line reader's way of reporting Ctrl-C and Ctrl-D.
            return Optional.empty();
        }
    }

    String askSecret(String prompt) throws IOException {
        try {
            return session.readLine(prompt, '*');
        } catch (UnsupportedOperationException e) {
            throw ErrorCode.INVALID.because("There is no terminal to ask for a password. Give --password-file.", e);
        } catch (RuntimeException e) {
            // The line reader's way of reporting Ctrl-C and Ctrl-D.
            throw ErrorCode.CLOSED.because("Cancelled. Nothing was changed.", e);
        }
    }

    @Override
    public void close() {
        services.close();
    }
}
