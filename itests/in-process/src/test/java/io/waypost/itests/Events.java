package io.waypost.itests;

import static org.assertj.core.api.Assertions.assertThat;

import io.waypost.WaypostException;
import io.waypost.client.Gap;
import io.waypost.client.Hub;
import io.waypost.client.Letter;
import io.waypost.client.LetterListener;
import io.waypost.client.Observer;
import io.waypost.client.Watcher;
import io.waypost.message.Message;
import io.waypost.peer.PeerInfo;
import io.waypost.peer.PresenceChange;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;

/** Keeps a client's letters, presence reports and link events, in order. */
final class Events implements LetterListener, Watcher, Observer {

    record Present(List<PeerInfo> peers) {}

    record Changes(List<PresenceChange> changes) {}

    record Linked(PeerInfo peer) {}

    record Unlinked(PeerInfo peer, String reason) {}

    record Returned(String to, Message original, WaypostException cause) {}

    private final BlockingQueue<Object> heard = new LinkedBlockingQueue<>();
    private final Deque<PresenceChange> changes = new ArrayDeque<>();

    static Events listening(Hub hub) {
        Events events = new Events();
        hub.listen(events);
        return events;
    }

    static Events watching(Hub hub) {
        Events events = new Events();
        hub.peers().watch(events);
        return events;
    }

    static Events observing(Hub hub) {
        Events events = new Events();
        hub.observe(events);
        return events;
    }

    static String addressOf(Hub hub) {
        return hub.address().orElseThrow();
    }

    @Override
    public void onLetter(Letter letter) {
        heard.add(letter);
    }

    @Override
    public void onPresent(List<PeerInfo> peers) {
        heard.add(new Present(peers));
    }

    @Override
    public void onChanges(List<PresenceChange> report) {
        heard.add(new Changes(report));
    }

    @Override
    public void onGap(Gap gap) {
        heard.add(gap);
    }

    @Override
    public void linked(PeerInfo peer) {
        heard.add(new Linked(peer));
    }

    @Override
    public void unlinked(PeerInfo peer, String reason) {
        heard.add(new Unlinked(peer, reason));
    }

    @Override
    public void undeliverable(String to, Message original, WaypostException cause) {
        heard.add(new Returned(to, original, cause));
    }

    <T> T next(Class<T> type) {
        try {
            Object item = heard.poll(Recorder.PATIENCE.toSeconds(), TimeUnit.SECONDS);
            assertThat(item).isInstanceOf(type);
            return type.cast(item);
        } catch (InterruptedException e) {
            throw new AssertionError(e);
        }
    }

    Letter nextLetter() {
        return next(Letter.class);
    }

    List<String> nextPresent() {
        return next(Present.class).peers().stream().map(PeerInfo::name).toList();
    }

    /** One whole report, each change as "joined NAME" or "left NAME". */
    List<String> nextReport() {
        return next(Changes.class).changes().stream().map(Events::describe).toList();
    }

    /** One change, whichever report it came in. */
    PresenceChange nextChange() {
        if (changes.isEmpty()) {
            changes.addAll(next(Changes.class).changes());
        }
        return changes.remove();
    }

    static String describe(PresenceChange change) {
        return change.kind().keyword() + " " + change.peer().name();
    }

    boolean isEmpty() {
        return heard.isEmpty() && changes.isEmpty();
    }
}
