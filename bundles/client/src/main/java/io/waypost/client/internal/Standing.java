package io.waypost.client.internal;

/** Something that the hub does for a client until told to stop, and that the client asks for again if the hub forgets. */
abstract class Standing {

    /** How the hub stands with it. */
    enum State {
        /** Whoever asked for it is still waiting. */
        ASKED,
        ACTIVE,
        LOST,
        RESTORING
    }

    final ListenerQueue queue;
    volatile boolean closed;

    /** Guarded by {@link Standings}, as are the two flags. */
    State state = State.ASKED;

    boolean refusalReported;
    boolean lostBeforeAnswer;

    Standing(ListenerQueue queue) {
        this.queue = queue;
    }

    /** Asks the hub for it alone, ahead of all that is queued. */
    abstract Pending askAgain();

    /** Called under the lock, once the hub has forgotten it. */
    void lost() {}

    /** Called under the lock, once the hub has it again. */
    void restored() {}

    /** Called under the lock, once it has been closed. */
    void forgotten() {}
}
