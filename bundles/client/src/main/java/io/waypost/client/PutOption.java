package io.waypost.client;

import java.time.Duration;

/** Something more that a put asks for. */
public sealed interface PutOption {

    record Delay(Duration time) implements PutOption {}

    record TimeToLive(Duration time) implements PutOption {}

    record Key(String text) implements PutOption {}

    /** The message joins the queue's tail so much later. */
    static PutOption delay(Duration time) {
        return new Delay(time);
    }

    /** If it is still waiting so long after it has joined the queue, it is a dead letter. */
    static PutOption timeToLive(Duration time) {
        return new TimeToLive(time);
    }

    /** The queue stores nothing if it has had this key, from anyone, within its key window. */
    static PutOption key(String text) {
        return new Key(text);
    }
}
