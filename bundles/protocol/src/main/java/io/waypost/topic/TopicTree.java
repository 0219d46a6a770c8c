package io.waypost.topic;

import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.ToIntFunction;
import org.jspecify.annotations.Nullable;

/**
 * A map from patterns to values that finds all the patterns which match a topic. Patterns without wildcards cost one
 * hash look-up together; the others form a tree of levels. Any thread may match, without a lock and without allocating,
 * while another updates.
 */
public final class TopicTree<V> {

    private final Map<Level, V> exact = new ConcurrentHashMap<>();
    private final Node<V> root = new Node<>();

    public @Nullable V get(TopicPattern pattern) {
        if (!pattern.hasWildcard()) {
            return exact.get(Level.of(pattern.text()));
        }
        Node<V> node = root;
        for (String level : pattern.levels()) {
            node = node.child(level);
            if (node == null) {
                return null;
            }
        }
        return node.value;
    }

    public synchronized void put(TopicPattern pattern, V value) {
        if (!pattern.hasWildcard()) {
            exact.put(Level.of(pattern.text()), value);
            return;
        }
        Node<V> node = root;
        for (String level : pattern.levels()) {
            Node<V> child = node.child(level);
            if (child == null) {
                child = new Node<>();
                node.setChild(level, child);
            }
            node = child;
        }
        node.value = value;
    }

    public synchronized void remove(TopicPattern pattern) {
        if (pattern.hasWildcard()) {
            remove(root, pattern.levels(), 0);
        } else {
            exact.remove(Level.of(pattern.text()));
        }
    }

    private void remove(Node<V> node, List<String> levels, int depth) {
        if (depth == levels.size()) {
            node.value = null;
            return;
        }
        Node<V> child = node.child(levels.get(depth));
        if (child != null) {
            remove(child, levels, depth + 1);
            if (child.isEmpty()) {
                node.setChild(levels.get(depth), null);
            }
        }
    }

    public boolean isEmpty() {
        return exact.isEmpty() && root.isEmpty();
    }

    /** Shows the visitor the value of each matching pattern, and returns the bitwise or of its answers. */
    public int match(TopicName topic, ToIntFunction<V> visitor) {
        int found =
                exact.isEmpty() ? 0 : visit(exact.get(topic.probe.pointAt(topic.bytes, topic.from, topic.to)), visitor);
        return root.isEmpty() ? found : found | match(root, topic, topic.from, !topic.isReserved(), visitor);
    }

    private int match(Node<V> node, TopicName topic, int from, boolean wildcards, ToIntFunction<V> visitor) {
        Node<V> rest = node.rest;
        int found = rest != null && wildcards ? visit(rest.value, visitor) : 0;
        if (from > topic.to) {
            return found | visit(node.value, visitor);
        }
        Map<Level, Node<V>> named = node.named;
        Node<V> one = wildcards ? node.one : null;
        if (named == null && one == null) {
            return found;
        }
        int end = from;
        while (end < topic.to && topic.bytes[end] != '/') {
            end++;
        }
        Node<V> child = named == null ? null : named.get(topic.probe.pointAt(topic.bytes, from, end));
        if (child != null) {
            found |= match(child, topic, end + 1, true, visitor);
        }
        return one == null ? found : found | match(one, topic, end + 1, true, visitor);
    }

    private int visit(@Nullable V value, ToIntFunction<V> visitor) {
        return value == null ? 0 : visitor.applyAsInt(value);
    }

    private static final class Node<V> {

        volatile @Nullable V value;
        volatile @Nullable Node<V> one;
        volatile @Nullable Node<V> rest;
        volatile @Nullable Map<Level, Node<V>> named;

        @Nullable
        Node<V> child(String level) {
            Map<Level, Node<V>> children = named;
            return switch (level) {
                case TopicPattern.ONE -> one;
                case TopicPattern.REST -> rest;
                default -> children == null ? null : children.get(Level.of(level));
            };
        }

        void setChild(String level, @Nullable Node<V> child) {
            switch (level) {
                case TopicPattern.ONE -> one = child;
                case TopicPattern.REST -> rest = child;
                default -> {
                    Map<Level, Node<V>> children =
                            Objects.requireNonNullElseGet(named, () -> new ConcurrentHashMap<>(2));
                    children.compute(Level.of(level), (key, old) -> child);
                    named = children.isEmpty() ? null : children;
                }
            }
        }

        boolean isEmpty() {
            return value == null && one == null && rest == null && named == null;
        }
    }
}
