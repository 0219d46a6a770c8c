package io.waypost.queue.internal;

import io.waypost.ErrorCode;
import io.waypost.dispatcher.Session;
import io.waypost.dispatcher.access.Authorizer;
import io.waypost.dispatcher.access.Operation;
import io.waypost.dispatcher.access.Principal;
import io.waypost.queue.Caller;
import io.waypost.queue.Name;
import io.waypost.queued.QueueNames;
import io.waypost.text.Printable;
import io.waypost.topic.TopicName;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Says who may do what with a queue or mailbox. Any thread may call it. */
final class Access {

    private volatile @Nullable Authorizer authorizer;

    void use(@Nullable Authorizer next) {
        authorizer = next;
    }

    @Nullable
    Authorizer current() {
        return authorizer;
    }

    Authorizer authorizer() {
        Authorizer current = authorizer;
        if (current == null) {
            throw ErrorCode.UNAVAILABLE.because("The hub's auth service is not running.");
        }
        return current;
    }

    static boolean allows(Session session, Operation operation, String name) {
        return QueueNames.isGateways(name)
                ? session.isTranslated()
                : session.permissions().allows(operation, TopicName.of(name));
    }

    static void check(Session session, Operation operation, String name) {
        if (!allows(session, operation, name)) {
            throw operation.denial(session.principal(), name);
        }
    }

    /** No rule lets anyone but its owner read a mailbox, and none is needed. */
    static void checkReading(Session session, Name name) {
        if (!name.isMailbox()) {
            check(session, Operation.TAKE, name.text());
        } else if (!canOwn(session)
                || !QueueNames.ownerOf(name.text()).equals(session.principal().user())) {
            throw ErrorCode.DENIED.because("Only its owner may read the %s, and user %s is not that."
                    .formatted(name, Printable.quote(session.principal().user())));
        }
    }

    static boolean canOwn(Session session) {
        return session.principal().kind() != Principal.Kind.ANONYMOUS;
    }

    /** Whoever may use a mailbox may make it. */
    static Caller caller(Session session, Name name) {
        return new Caller(
                session.principal().user(),
                () -> name.isMailbox() || allows(session, Operation.CREATE, name.text())
                        ? Optional.empty()
                        : Optional.of(Operation.CREATE.denial(session.principal(), name.text())));
    }

    /** A gateway's queue that has gone must not come back empty. */
    static Caller user(Session session, Name name) {
        return QueueNames.isGateways(name.text())
                ? new Caller(
                        session.principal().user(),
                        () -> Optional.of(ErrorCode.NOT_FOUND.because("It has been given up.")))
                : caller(session, name);
    }

    /** For a put that has come from another hub, without the right to make its queue. */
    static Caller withoutCreation(Session session) {
        return new Caller(
                session.principal().user(),
                () -> Optional.of(ErrorCode.DENIED.because(
                        "Its sender, or a link on the way, may not create it. Make it with queue-create.")));
    }
}
