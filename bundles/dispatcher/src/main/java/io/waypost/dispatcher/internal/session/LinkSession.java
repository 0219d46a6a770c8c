package io.waypost.dispatcher.internal.session;

import io.waypost.ErrorCode;
import io.waypost.WaypostException;
import io.waypost.bytes.ByteReader;
import io.waypost.bytes.ByteWriter;
import io.waypost.dispatcher.access.Operation;
import io.waypost.dispatcher.access.Permissions;
import io.waypost.dispatcher.hubs.HubLink;
import io.waypost.text.Printable;
import io.waypost.topic.TopicName;
import io.waypost.wire.Frames;
import java.util.function.Function;

/** The session of a neighbouring hub. It makes no requests of its own: all that it says is for the overlay. */
final class LinkSession extends HubSession implements HubLink {

    private final String hub;
    private final Listener listener;

    LinkSession(
            Exchange exchange,
            Arrival arrival,
            int number,
            Permissions permissions,
            Function<HubLink, Listener> listeners) {
        super(exchange, arrival, number, permissions);
        hub = arrival.identity().hub().orElseThrow();
        checkMayRelay();
        listener = listeners.apply(this);
    }

    private void checkMayRelay() {
        if (!permissions().allows(Operation.RELAY, TopicName.of(hub))) {
            throw Operation.RELAY.denial(principal(), hub);
        }
    }

    @Override
    String noun() {
        return "The hub " + Printable.quote(hub);
    }

    @Override
    void setPermissions(Permissions changed) {
        super.setPermissions(changed);
        checkMayRelay();
    }

    @Override
    public int longestFrame() {
        return super.longestFrame() + EXTRA_BYTES;
    }

    @Override
    public void frame(int type, ByteReader payload, int size, boolean owned) {
        switch (type) {
            case Frames.OVERLAY -> listener.received(payload);
            case Frames.HEARTBEAT, Frames.CREDIT -> {}
            case Frames.DONE -> {
                WaypostException reason = Frames.readFailure(payload);
                line.abort(reason.code()
                        .because("%s ended the link: %s".formatted(noun(), Printable.shorten(reason.getMessage()))));
            }
            default -> throw ErrorCode.PROTOCOL.because("A linked hub cannot send a frame of type %d.".formatted(type));
        }
    }

    @Override
    public void endOfRead() {
        listener.endOfRead();
    }

    @Override
    public void ended(WaypostException cause) {
        WaypostException reason = line.isBroken() && cause.getCause() == null
                ? cause.code().because("%s closed the connection.".formatted(noun()))
                : cause;
        super.ended(reason);
        listener.ended(reason);
    }

    @Override
    public String hub() {
        return hub;
    }

    @Override
    public String origin() {
        return entrance.origin();
    }

    @Override
    public boolean hasRoom() {
        return deferrals.hasRoom();
    }

    @Override
    public void send(ByteWriter head, byte[] rest, int from, int to) {
        line.outbox.add(head, rest, from, to);
    }

    @Override
    public void flush() {
        line.connection.flush();
    }
}
