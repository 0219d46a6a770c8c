package io.waypost.broker.internal;

import io.waypost.broker.Want;
import io.waypost.dispatcher.Session;
import io.waypost.topic.TopicPattern;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** One subscription. */
record Entry(int id, Route route, @Nullable Condition condition) {

    TopicPattern pattern() {
        return route.pattern();
    }

    Session session() {
        return route.client.session;
    }

    Want want() {
        if (condition == null) {
            return new Want(pattern(), "");
        }
        return new Want(
                pattern(),
                condition.steps().isEmpty()
                        ? condition.text()
                        : condition.filter().toString());
    }

    long weight() {
        return new Wish(id, pattern(), condition).weight();
    }

    /** As {@code subscription-list} shows it. */
    Map<String, Object> describe() {
        Optional<Long> skipped = route.skippedBy(id);
        return Map.of(
                "address", session().address(),
                "name", session().name(),
                "user", session().principal().user(),
                "pattern", pattern().text(),
                "filter", condition == null ? "" : condition.text(),
                "suspended", skipped.isPresent(),
                "skipped", skipped.orElse(0L));
    }
}
