package io.waypost;

import java.util.stream.Stream;

/** The kind of a failure. The numbers travel in frames and never change. */
public enum ErrorCode {
    /** One side closed the connection on purpose. */
    CLOSED(0),
    /** A topic, pattern, message or argument is malformed. */
    INVALID(1),
    /** The other side broke the protocol, which ends the connection. */
    PROTOCOL(2),
    /** Something is past a stated limit. */
    LIMIT(3),
    /** The credentials are wrong or no longer hold. */
    LOGIN_FAILED(4),
    /** A rule or hook forbids the request. */
    DENIED(5),
    /** A part of the hub is away or busy; the same request may work later. */
    UNAVAILABLE(6),
    /** Nothing on the hub provides the action. */
    UNKNOWN_ACTION(7),
    /** Something took longer than it may. */
    TIMEOUT(8),
    /** A receiver was shed because it held up others. */
    TOO_SLOW(9),
    /** The hub is stopping. */
    SHUTDOWN(10),
    /** Code on the hub failed while handling the request. */
    FAILED(11),
    /** The hub cannot be reached, or the connection was lost. */
    DISCONNECTED(12),
    /** The client could not establish that it is talking to the right hub. */
    UNVERIFIED(13),
    /** A setting, or a file that it names, is wrong. */
    CONFIGURATION(14),
    /** The addressee is absent, takes no messages, or left before it answered. */
    UNDELIVERABLE(15),
    /** Several clients have the name. */
    AMBIGUOUS(16),
    /** The addressee got the request, and refused it or failed on it. */
    DECLINED(17),
    /** A queue is at its cap, or the hub's disk has too little room. */
    FULL(18),
    /** There is no such queue, group or binding. */
    NOT_FOUND(19);

    private final int number;

    ErrorCode(int number) {
        this.number = number;
    }

    public int number() {
        return number;
    }

    /** Reads a code that a later version added as {@link #FAILED}. */
    public static ErrorCode of(int number) {
        return Stream.of(values())
                .filter(code -> code.number == number)
                .findFirst()
                .orElse(FAILED);
    }

    public WaypostException because(String sentence) {
        return new WaypostException(this, sentence, null, null);
    }

    public WaypostException because(String sentence, Throwable cause) {
        return new WaypostException(this, sentence, cause, null);
    }
}
