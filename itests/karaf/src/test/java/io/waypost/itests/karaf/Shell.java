package io.waypost.itests.karaf;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.InputStream;
import java.io.PrintStream;
import java.lang.reflect.InvocationTargetException;
import java.security.PrivilegedActionException;
import java.security.PrivilegedExceptionAction;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import javax.security.auth.Subject;
import org.apache.karaf.jaas.boot.principal.RolePrincipal;
import org.apache.karaf.shell.api.console.Session;
import org.apache.karaf.shell.api.console.SessionFactory;

/** Runs commands inside the container, with one Karaf role. */
record Shell(SessionFactory sessions, String role) {

    String run(String command) throws Exception {
        ByteArrayOutputStream output = new ByteArrayOutputStream();
        PrintStream out = new PrintStream(output, true, UTF_8);
        Subject subject = new Subject();
        subject.getPrincipals().add(new RolePrincipal(role));
        // Karaf remembers by thread which commands may be seen.
        ExecutorService thread = Executors.newSingleThreadExecutor();
        try {
            thread.submit(() -> actFor(subject, () -> {
                        try (Session session = sessions.create(InputStream.nullInputStream(), out, out)) {
                            return session.execute(command);
                        }
                    }))
                    .get(2, TimeUnit.MINUTES);
        } catch (ExecutionException e) {
            throw e.getCause() instanceof PrivilegedActionException wrapper ? wrapper.getException() : e;
        } finally {
            thread.shutdown();
        }
        return output.toString(UTF_8);
    }

    /** As Karaf's SSH server does, so that the shell's threads inherit the user. */
    private static Object actFor(Subject subject, PrivilegedExceptionAction<Object> action) throws Exception {
        Class<?> actor = Runtime.version().feature() < 25 ? Subject.class : Class.forName("io.waypost.boot.Subjects");
        try {
            return actor.getMethod("doAs", Subject.class, PrivilegedExceptionAction.class)
                    .invoke(null, subject, action);
        } catch (InvocationTargetException e) {
            throw (Exception) e.getCause();
        }
    }
}
