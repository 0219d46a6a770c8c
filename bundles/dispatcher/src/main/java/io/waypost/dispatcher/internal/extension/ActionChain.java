package io.waypost.dispatcher.internal.extension;

import io.waypost.ErrorCode;
import io.waypost.WaypostException;
import io.waypost.dispatcher.ActionCall;
import io.waypost.dispatcher.ActionHandler;
import io.waypost.dispatcher.Request;
import io.waypost.dispatcher.Session;
import io.waypost.dispatcher.access.Permissions;
import io.waypost.message.Message;
import io.waypost.text.Printable;
import io.waypost.time.Ticker;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;

/** One request's way along the handlers of its action. Any thread may call it. */
public final class ActionChain {

    private final String action;
    private final Session caller;
    private final int maxTopicBytes;
    private final Function<String, Permissions> users;
    private final List<ActionHandler> handlers;
    private final AtomicLong allowedTicks = new AtomicLong();

    public ActionChain(Extensions.Lineup lineup, String action, Request request, Function<String, Permissions> users) {
        this.maxTopicBytes = request.maxTopicBytes();
        this.users = users;
        this.action = action;
        this.caller = request.session();
        this.handlers = lineup.providers().stream()
                .filter(provider -> provider.action().equals(action))
                .map(Actions.Provider::handler)
                .toList();
    }

    public boolean isEmpty() {
        return handlers.isEmpty();
    }

    /** The time that handlers have asked for beyond the time-out. */
    public long allowedTicks() {
        return allowedTicks.get();
    }

    /** Runs other people's code, and throws nothing. */
    public CompletableFuture<Message> start(Message request) {
        return ask(0, request);
    }

    private CompletableFuture<Message> ask(int place, Message request) {
        if (place == handlers.size()) {
            return CompletableFuture.failedFuture(unknown(ErrorCode.UNKNOWN_ACTION));
        }
        return Faults.guard(() -> handlers.get(place).handle(new Call(place, request)));
    }

    public WaypostException unknown(ErrorCode code) {
        return code.because("Nothing on this hub provides the action %s.".formatted(Printable.quote(action)));
    }

    /** Names the action at the start of a sentence. */
    @Override
    public String toString() {
        return "The action " + Printable.quote(action);
    }

    private final class Call implements ActionCall {

        private final int place;
        private final Message request;

        Call(int place, Message request) {
            this.place = place;
            this.request = request;
        }

        @Override
        public String action() {
            return action;
        }

        @Override
        public Session caller() {
            return caller;
        }

        @Override
        public Message request() {
            return request;
        }

        @Override
        public CompletableFuture<Message> next(Message changed) {
            return ask(place + 1, changed);
        }

        @Override
        public void allow(Duration more) {
            allowedTicks.addAndGet(Ticker.ticks(more));
        }

        @Override
        public int maxTopicBytes() {
            return maxTopicBytes;
        }

        @Override
        public Permissions permissionsOf(String user) {
            return users.apply(user);
        }
    }
}
