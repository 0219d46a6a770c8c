package io.waypost.boot;

import java.security.AccessControlContext;
import java.security.PrivilegedAction;
import java.security.PrivilegedActionException;
import java.security.PrivilegedExceptionAction;
import javax.security.auth.Subject;
import org.jspecify.annotations.Nullable;

/**
 * Says whom a thread acts for, in place of the calls that Karaf makes. Its shell logs a user in on one thread and runs
 * commands on threads started from there, so those inherit the user, as they did from an access control context.
 */
@SuppressWarnings("removal") // These have the signatures of the calls that they replace.
public final class Subjects {

    private static final ThreadLocal<@Nullable Subject> INHERITED = new InheritableThreadLocal<>();

    private Subjects() {}

    /** A user that the JDK has set, as JMX does for each call, comes before one that the thread inherited. */
    public static @Nullable Subject getSubject(AccessControlContext unused) {
        Subject current = Subject.current();
        return current == null ? INHERITED.get() : current;
    }

    public static <T> T doAs(@Nullable Subject subject, PrivilegedAction<T> action) {
        Subject before = INHERITED.get();
        INHERITED.set(subject);
        try {
            return Subject.doAs(subject, action);
        } finally {
            INHERITED.set(before);
        }
    }

    public static <T> T doAs(@Nullable Subject subject, PrivilegedExceptionAction<T> action)
            throws PrivilegedActionException {
        Subject before = INHERITED.get();
        INHERITED.set(subject);
        try {
            return Subject.doAs(subject, action);
        } finally {
            INHERITED.set(before);
        }
    }
}
