package io.waypost.mqtt.internal.talk;

import io.waypost.filter.Filter;
import io.waypost.message.Envelope;
import io.waypost.message.Sender;
import io.waypost.mqtt.internal.session.Subscription;
import io.waypost.queued.Entry;
import io.waypost.topic.TopicName;
import io.waypost.topic.TopicPattern;
import io.waypost.topic.TopicTree;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

/** Finds the subscriptions that a message in a session's queue is for, since a queue keeps one copy and does not say. */
final class StoredMatches {

    private final TopicTree<List<Subscription>> byPattern = new TopicTree<>();

    void add(Subscription subscription) {
        byPattern.put(
                patternOf(subscription),
                Stream.concat(samePattern(subscription).stream(), Stream.of(subscription))
                        .toList());
    }

    void remove(Subscription subscription) {
        List<Subscription> left = new ArrayList<>(samePattern(subscription));
        left.remove(subscription);
        if (left.isEmpty()) {
            byPattern.remove(patternOf(subscription));
        } else {
            byPattern.put(patternOf(subscription), left);
        }
    }

    /** Whether any needs that binding. */
    boolean needs(Subscription subscription) {
        return samePattern(subscription).stream()
                .anyMatch(other -> other.target().equals(subscription.target()));
    }

    private static TopicPattern patternOf(Subscription subscription) {
        return new TopicPattern(subscription.target().name());
    }

    private List<Subscription> samePattern(Subscription subscription) {
        return Objects.requireNonNullElse(byPattern.get(patternOf(subscription)), List.of());
    }

    /** {@code self} is what the hub stamps on the client's own messages. */
    List<Subscription> find(Entry entry, Sender self) {
        List<Subscription> found = new ArrayList<>(1);
        byPattern.match(TopicName.of(entry.topic()), some -> found.addAll(some) ? 1 : 0);
        // If there is one alone, the binding has tried its filter.
        if (found.size() > 1) {
            found.removeIf(each -> !each.target().where().isEmpty()
                    && !Filter.parse(each.target().where()).matches(entry.message()));
        }
        Sender sender = entry.stamp().sender();
        if (sender.name().equals(self.name())
                && sender.user().equals(self.user())
                && (entry.message().flags() & Envelope.QOS) != 0) {
            found.removeIf(Subscription::noLocal);
        }
        return found;
    }
}
