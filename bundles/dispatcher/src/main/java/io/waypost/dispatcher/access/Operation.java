package io.waypost.dispatcher.access;

import io.waypost.ErrorCode;
import io.waypost.WaypostException;
import io.waypost.text.Printable;
import java.util.Locale;

/** What a rule allows or denies. */
public enum Operation {
    PUBLISH("publish to"),
    SUBSCRIBE("subscribe to"),
    /** Requesting a named action, such as {@code status}. */
    CALL("call"),
    /** Seeing the clients of a name, in a list or a watch. */
    LIST("list"),
    /** Sending messages and requests to the clients of a name. */
    SEND("send to"),
    /** Linking with the clients of a name. */
    LINK("link with"),
    /** Going by a name, and so getting what is sent to it. */
    NAME("use the name"),
    PUT("put to the queue"),
    /** Consuming from a queue, and browsing it. */
    TAKE("take from the queue"),
    /** Making a queue, also by first use, and changing its settings and bindings. */
    CREATE("create or change the queue"),
    TELL("tell the mailbox"),
    /** Linking as a hub of that name, or passing on what that hub sends. */
    RELAY("speak for the hub");

    private final String verb;

    Operation(String verb) {
        this.verb = verb;
    }

    /** The word for it in a rule. */
    public String keyword() {
        return name().toLowerCase(Locale.ROOT);
    }

    public WaypostException denial(Principal principal, String name) {
        String advice = principal
                .credentialName()
                .map(own -> (this == NAME ? "It may be %s or a name below that. ".formatted(Printable.quote(own)) : "")
                        + "Grant it to its role with waypost:rule-add.")
                .orElse("Grant it with waypost:rule-add or waypost:role-grant.");
        return ErrorCode.DENIED.because("User %s may not %s %s. %s"
                .formatted(Printable.quote(principal.user()), verb, Printable.quote(name), advice));
    }
}
