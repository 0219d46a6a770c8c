package io.waypost.mina.internal;

import java.util.function.Consumer;
import org.apache.mina.core.service.IoHandlerAdapter;
import org.apache.mina.core.session.IoSession;

/** Tells each {@link SocketConnection} when MINA opens and closes its session. */
public final class SessionEvents extends IoHandlerAdapter {

    private final Consumer<IoSession> preparation;

    public SessionEvents(Consumer<IoSession> preparation) {
        this.preparation = preparation;
    }

    @Override
    public void sessionCreated(IoSession session) {
        preparation.accept(session);
        SocketConnection.of(session).open();
    }

    @Override
    public void exceptionCaught(IoSession session, Throwable cause) {
        if (session.getAttribute(SocketConnection.class) instanceof SocketConnection connection) {
            connection.fail(cause);
        } else {
            session.closeNow();
        }
    }

    @Override
    public void sessionClosed(IoSession session) {
        if (session.getAttribute(SocketConnection.class) instanceof SocketConnection connection) {
            connection.closed();
        }
    }
}
