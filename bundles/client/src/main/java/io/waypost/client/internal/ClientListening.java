package io.waypost.client.internal;

import io.waypost.ErrorCode;
import io.waypost.WaypostException;
import io.waypost.bytes.ByteReader;
import io.waypost.client.Gap;
import io.waypost.client.Letter;
import io.waypost.client.LetterListener;
import io.waypost.client.Listening;
import io.waypost.message.Message;
import io.waypost.message.Stamp;
import io.waypost.text.Printable;
import io.waypost.wire.Frames;
import io.waypost.wire.Names;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A client's taking of addressed messages. */
final class ClientListening extends Attachment implements Listening {

    private static final Logger LOG = LoggerFactory.getLogger(ClientListening.class);

    private final Letters letters;
    private volatile boolean draining;

    ClientListening(Standings standings, Calls calls, LetterListener listener) {
        this(standings, calls, new Letters(listener, calls));
    }

    private ClientListening(Standings standings, Calls calls, Letters letters) {
        super(standings, calls, letters, Names.LISTEN, Names.UNLISTEN);
        this.letters = letters;
    }

    /** The queue stays until the hub has stopped sending, and is then left to drain. */
    @Override
    public void close() {
        draining = true;
        tell(Names.UNLISTEN);
        close(false);
    }

    @Override
    void forgotten() {
        letters.stopped = !draining;
    }

    private static final class Letters implements ListenerQueue.Reader {

        private final LetterListener listener;
        private final Calls calls;
        private volatile boolean stopped;
        private boolean lossLogged;

        Letters(LetterListener listener, Calls calls) {
            this.listener = listener;
            this.calls = calls;
        }

        @Override
        public Object listener() {
            return listener;
        }

        @Override
        public void read(ByteReader frame, Stamp stamp, boolean alone) throws Exception {
            Received letter = new Received(calls, frame.readLong(), ListenerQueue.message(frame, stamp, alone));
            if (stopped) {
                turnAway(letter);
                return;
            }
            try {
                listener.onLetter(letter);
            } catch (Exception | Error e) {
                letter.declineQuietly("Its listener failed, and its log has the cause.");
                throw e;
            }
        }

        /** The hub fails the requests among them, since the client has left. */
        private void turnAway(Received letter) {
            if (!letter.isRequest() && !lossLogged) {
                lossLogged = true;
                LOG.warn(
                        "The client was closed with addressed messages still queued, the first from {}. They are lost.",
                        Printable.quote(letter.sender().name()));
            }
        }

        @Override
        public void gap(Gap gap) throws Exception {
            if (!stopped) {
                listener.onGap(gap);
            }
        }

        @Override
        public boolean drains() {
            return true;
        }
    }

    private static final class Received implements Letter {

        private final Calls calls;
        private final long ticket;
        private final Message message;
        private volatile boolean answered;

        Received(Calls calls, long ticket, Message message) {
            this.calls = calls;
            this.ticket = ticket;
            this.message = message;
        }

        @Override
        public Message message() {
            return message;
        }

        @Override
        public boolean isRequest() {
            return ticket != Frames.NO_TICKET;
        }

        @Override
        public void reply(Message answer) {
            checkRequest();
            calls.answer(ticket, answer);
            answered = true;
        }

        @Override
        public void decline(String reason) {
            checkRequest();
            calls.decline(ticket, reason);
            answered = true;
        }

        private void checkRequest() {
            if (!isRequest()) {
                throw ErrorCode.INVALID.because(
                        "This message is not a request, so nobody waits for an answer. Ask isRequest() first.");
            }
        }

        void declineQuietly(String reason) {
            try {
                if (isRequest() && !answered) {
                    decline(reason);
                }
            } catch (WaypostException e) {
                LOG.debug("The client has stopped, so the hub fails the request itself.", e);
            }
        }

        @Override
        public String toString() {
            return message.toString();
        }
    }
}
