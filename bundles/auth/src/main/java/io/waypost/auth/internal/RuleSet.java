package io.waypost.auth.internal;

import io.waypost.auth.Rule;
import io.waypost.dispatcher.access.Operation;
import io.waypost.topic.TopicName;
import io.waypost.topic.TopicPattern;
import io.waypost.topic.TopicTree;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;

/** Rules with their patterns fixed, indexed so that a name is checked against all of them in one walk. Immutable. */
final class RuleSet {

    static final int ALLOWED = 1;
    static final int DENIED = 2;

    /** A rule, and its pattern with any variable filled in. */
    record Bound(Rule rule, TopicPattern pattern) {}

    private final Map<Operation, List<Bound>> rules = new EnumMap<>(Operation.class);
    private final Map<Operation, TopicTree<Integer>> trees = new EnumMap<>(Operation.class);

    RuleSet(List<Bound> all) {
        for (Bound bound : all) {
            Stream.of(Operation.values()).filter(bound.rule::concerns).forEach(operation -> {
                TopicTree<Integer> tree = trees.computeIfAbsent(operation, none -> new TopicTree<>());
                int effects = Objects.requireNonNullElse(tree.get(bound.pattern), 0);
                tree.put(bound.pattern, effects | (bound.rule.allows() ? ALLOWED : DENIED));
                rules.computeIfAbsent(operation, none -> new ArrayList<>()).add(bound);
            });
        }
    }

    /** The effects of the rules that match, or'ed together. */
    int effects(Operation operation, TopicName name) {
        TopicTree<Integer> tree = trees.get(operation);
        return tree == null ? 0 : tree.match(name, Integer::intValue);
    }

    List<Bound> rules(Operation operation) {
        return rules.getOrDefault(operation, List.of());
    }
}
