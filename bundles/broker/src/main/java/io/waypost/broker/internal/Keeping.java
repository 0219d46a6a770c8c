package io.waypost.broker.internal;

import io.waypost.ErrorCode;
import io.waypost.broker.Keeper;
import io.waypost.broker.trace.Findings;
import io.waypost.broker.trace.Probe;
import io.waypost.dispatcher.Request;
import io.waypost.queued.BoundTopics;
import io.waypost.text.Printable;
import io.waypost.topic.TopicName;
import io.waypost.topic.TopicPattern;
import io.waypost.topic.TopicTree;
import java.nio.file.Files;
import org.jspecify.annotations.Nullable;

/** Asks the keeper about each publication, and stands in for it while it is away. Any thread may call it. */
final class Keeping {

    private final BoundTopics file;
    private volatile @Nullable Keeper keeper;
    private volatile TopicTree<String> bound = new TopicTree<>();

    Keeping(BoundTopics file) {
        this.file = file;
        reread();
    }

    void use(Keeper next) {
        keeper = next;
    }

    void lose(Keeper gone) {
        if (gone.equals(keeper)) {
            reread();
            keeper = null;
        }
    }

    private void reread() {
        TopicTree<String> patterns = new TopicTree<>();
        file.read().forEach(pattern -> patterns.put(new TopicPattern(pattern), pattern));
        bound = patterns;
    }

    Keeper.Claim claim(Request request, TopicName topic, byte[] bytes, int from, int to) {
        Keeper current = keeper;
        if (current != null && current.isReady()) {
            return current.claim(request, topic, bytes, from, to);
        }
        if (bound.match(topic, pattern -> 1) == 0) {
            return Keeper.Claim.NONE;
        }
        if (!request.isOffloaded()) {
            return Keeper.Claim.OFFLOAD;
        }
        checkGoneForGood(topic);
        return Keeper.Claim.NONE;
    }

    void trace(Probe probe, Findings findings) {
        Keeper current = keeper;
        if (current != null && current.isReady()) {
            current.trace(probe, findings);
        } else if (bound.match(probe.topicName(), pattern -> 1) != 0) {
            checkGoneForGood(probe.topicName());
        }
    }

    private void checkGoneForGood(TopicName topic) {
        if (!Files.notExists(file.file())) {
            throw ErrorCode.UNAVAILABLE.because(
                    "A queue is bound to %s, and the hub's queues are not running. See waypost:status. If they are gone for good, delete etc/%s."
                            .formatted(
                                    Printable.quote(topic.toString()),
                                    file.file().getFileName()));
        }
        reread();
    }
}
