package io.waypost.mqtt.internal.talk;

import java.util.HashMap;
import java.util.Map;

/** The aliases that one client has been given for topics: to the first that it is sent, as many as it takes. */
final class Aliases {

    private final int most;
    private final Map<String, Integer> byTopic = new HashMap<>(0);

    Aliases(int most) {
        this.most = most;
    }

    boolean areWanted() {
        return most > 0;
    }

    boolean knows(String topic) {
        return most > 0 && byTopic.containsKey(topic);
    }

    /** The one that it has or is to get, or else 0. */
    int of(String topic) {
        return most == 0 ? 0 : byTopic.getOrDefault(topic, byTopic.size() < most ? byTopic.size() + 1 : 0);
    }

    void sent(String topic, int alias) {
        if (alias > 0) {
            byTopic.put(topic, alias);
        }
    }
}
