package io.waypost.queue.internal;

import static java.util.Objects.requireNonNull;

import io.waypost.ErrorCode;
import io.waypost.WaypostException;
import io.waypost.dispatcher.access.Operation;
import io.waypost.dispatcher.access.Permissions;
import io.waypost.queue.internal.engine.Binding;
import io.waypost.queue.internal.engine.BindingListener;
import io.waypost.queued.BoundTopics;
import io.waypost.text.Printable;
import io.waypost.topic.TopicName;
import io.waypost.topic.TopicPattern;
import io.waypost.topic.TopicTree;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Which queues are bound to which topics, as the engine last said, and what each one's creator may still read. Any thread may call it. */
final class Bindings implements BindingListener {

    private static final Logger LOG = LoggerFactory.getLogger(Bindings.class);

    private static final Permissions NOTHING = new Permissions() {

        @Override
        public boolean allows(Operation operation, TopicName name) {
            return false;
        }

        @Override
        public Reach reach(Operation operation, TopicPattern pattern) {
            return Reach.NONE;
        }
    };

    private final Access access;
    private final Selectors selectors;
    private final BoundTopics file;
    private final Map<String, BoundPattern> byText = new HashMap<>();
    private volatile TopicTree<BoundPattern> patterns = new TopicTree<>();
    private volatile boolean known;
    private @Nullable String fileProblem;

    /** For the engine's thread. */
    private boolean fileIsStale;

    Bindings(Access access, Selectors selectors, BoundTopics file) {
        this.access = access;
        this.selectors = selectors;
        this.file = file;
    }

    boolean areKnown() {
        return known;
    }

    TopicTree<BoundPattern> patterns() {
        return patterns;
    }

    @Override
    public synchronized void loaded(List<Binding> all) {
        TopicTree<BoundPattern> tree = new TopicTree<>();
        byText.clear();
        all.forEach(binding -> add(tree, binding));
        patterns = tree;
        known = true;
        if (!file.read().equals(byText.keySet())) {
            writeFile();
        }
    }

    /** Returns whether its pattern is new. */
    private boolean add(TopicTree<BoundPattern> tree, Binding binding) {
        BoundPattern.Bound bound = new BoundPattern.Bound(binding);
        review(bound);
        BoundPattern pattern =
                byText.computeIfAbsent(binding.pattern().text(), text -> new BoundPattern(selectors.engine()));
        pattern.add(bound);
        tree.put(binding.pattern(), pattern);
        return pattern.all.size() == 1;
    }

    @Override
    public synchronized void bound(Binding binding) {
        fileIsStale |= add(patterns, binding) || fileProblem != null;
    }

    @Override
    public synchronized void unbound(Binding binding) {
        BoundPattern pattern = requireNonNull(byText.get(binding.pattern().text()));
        pattern.remove(binding);
        if (pattern.all.isEmpty()) {
            byText.remove(binding.pattern().text());
            patterns.remove(binding.pattern());
            fileIsStale = true;
        }
    }

    @Override
    public void committed() {
        if (fileIsStale) {
            fileIsStale = false;
            writeFile();
        }
    }

    private synchronized void writeFile() {
        try {
            file.write(byText.keySet());
            fileProblem = null;
        } catch (WaypostException e) {
            fileProblem =
                    "While the queues are stopped, the broker would not know which topics are bound. " + e.getMessage();
            LOG.error("{}", fileProblem);
        }
    }

    synchronized void useFilters() {
        byText.values().forEach(pattern -> pattern.use(selectors.engine()));
    }

    /** Called whenever the rules may have changed. */
    synchronized void review() {
        byText.values().forEach(pattern -> pattern.all.values().forEach(this::review));
    }

    private void review(BoundPattern.Bound bound) {
        try {
            Permissions permissions = access.authorizer().permissionsOf(bound.binding.creator());
            bound.permissions =
                    permissions.allows(Operation.PUT, TopicName.of(bound.binding.queueName())) ? permissions : NOTHING;
        } catch (WaypostException e) {
            bound.permissions = e.code() == ErrorCode.LOGIN_FAILED ? NOTHING : null;
        }
    }

    synchronized List<String> problems() {
        Stream<String> idle = byText.values().stream()
                .flatMap(pattern -> pattern.all.values().stream())
                .filter(Bindings::isDenied)
                .map(bound ->
                        "The queue %s gets nothing from %s, since user %s may no longer read that or put to the queue. Bind it anew, or unbind it."
                                .formatted(
                                        Printable.quote(bound.binding.queueName()),
                                        Printable.quote(bound.binding.pattern().text()),
                                        Printable.quote(bound.binding.creator().user())))
                .sorted()
                .limit(10);
        return Stream.concat(Stream.ofNullable(fileProblem), idle).toList();
    }

    private static boolean isDenied(BoundPattern.Bound bound) {
        Permissions permissions = bound.permissions;
        return permissions != null
                && permissions.reach(Operation.SUBSCRIBE, bound.binding.pattern()) == Permissions.Reach.NONE;
    }
}
