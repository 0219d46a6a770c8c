package io.waypost.queue.internal;

import static java.util.Objects.requireNonNull;

import io.waypost.ErrorCode;
import io.waypost.WaypostException;
import io.waypost.broker.Want;
import io.waypost.broker.Wants;
import io.waypost.dispatcher.access.Operation;
import io.waypost.dispatcher.access.Permissions;
import io.waypost.queue.internal.engine.Binding;
import io.waypost.queue.internal.engine.BindingListener;
import io.waypost.queued.BoundTopics;
import io.waypost.queued.QueueNames;
import io.waypost.text.Printable;
import io.waypost.topic.TopicName;
import java.nio.file.Files;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Which queues are bound to which topics, as the engine last said, and what each one's creator may still read. Any thread may call it. */
final class Bindings implements BindingListener {

    private static final Logger LOG = LoggerFactory.getLogger(Bindings.class);

    /** Those of a creator who is gone, or may no longer put to the queue. */
    static final Permissions NOTHING = Permissions.uniform(false);

    /** A binding, with what its creator may do now. */
    static final class Bound {

        final Binding binding;

        /** Null while that is unknown. */
        volatile @Nullable Permissions permissions;

        private final Wants.Entry<Bound> entry;

        Bound(Binding binding, @Nullable Permissions permissions, Wants<Bound> wants) {
            this.binding = binding;
            this.permissions = permissions;
            this.entry = wants.add(want(), this);
        }

        Want want() {
            return new Want(binding.pattern(), binding.filter());
        }
    }

    private final Access access;
    private final Selectors selectors;
    private final BoundTopics file;
    private final Map<Binding, Bound> all = new HashMap<>();
    private final Map<String, Integer> countByPattern = new HashMap<>();
    private volatile Wants<Bound> wants = new Wants<>();

    /** Null after a change, until it is asked for. */
    private @Nullable Set<Want> asked;

    private volatile boolean known;
    private @Nullable String fileProblem;

    /** Whether each pattern that the file has yet to hear of is bound. For the engine's thread, as is the next. */
    private final Map<String, Boolean> unwritten = new HashMap<>();

    /** How many more changes may be added to the file before it is written anew. */
    private int appendable;

    Bindings(Access access, Selectors selectors, BoundTopics file) {
        this.access = access;
        this.selectors = selectors;
        this.file = file;
    }

    boolean areKnown() {
        return known;
    }

    Wants<Bound> wants() {
        return wants;
    }

    synchronized List<Bound> all() {
        return List.copyOf(all.values());
    }

    synchronized Set<Want> asked() {
        if (asked == null) {
            asked = all.values().stream().map(Bound::want).collect(Collectors.toUnmodifiableSet());
        }
        return asked;
    }

    @Override
    public synchronized void loaded(List<Binding> bindings) {
        Wants<Bound> fresh = new Wants<>();
        fresh.use(selectors.engine());
        all.clear();
        countByPattern.clear();
        asked = null;
        bindings.forEach(binding -> add(fresh, binding));
        wants = fresh;
        known = true;
        unwritten.clear();
        appendable = 0;
        if (!file.read().equals(countByPattern.keySet())) {
            writeFile();
        }
    }

    /** Returns whether its pattern is new. */
    private boolean add(Wants<Bound> index, Binding binding) {
        all.put(binding, new Bound(binding, permissionsOf(binding), index));
        asked = null;
        return countByPattern.merge(binding.pattern().text(), 1, Integer::sum) == 1;
    }

    @Override
    public synchronized void bound(Binding binding) {
        if (add(wants, binding) || fileProblem != null) {
            unwritten.put(binding.pattern().text(), true);
        }
    }

    @Override
    public synchronized void unbound(Binding binding) {
        wants.remove(requireNonNull(all.remove(binding)).entry);
        asked = null;
        countByPattern.merge(binding.pattern().text(), -1, Integer::sum);
        if (countByPattern.remove(binding.pattern().text(), 0)) {
            unwritten.put(binding.pattern().text(), false);
        }
    }

    @Override
    public void committed() {
        if (!unwritten.isEmpty()) {
            writeFile();
            unwritten.clear();
        }
    }

    private synchronized void writeFile() {
        try {
            appendable -= unwritten.size();
            if (appendable > 0 && Files.exists(file.file())) {
                file.append(unwritten);
            } else {
                file.write(countByPattern.keySet());
                appendable = countByPattern.size();
            }
            fileProblem = null;
        } catch (WaypostException e) {
            appendable = 0;
            fileProblem =
                    "While the queues are stopped, the broker would not know which topics are bound. " + e.getMessage();
            LOG.error("{}", fileProblem);
        }
    }

    synchronized void useFilters() {
        wants.use(selectors.engine());
    }

    /** Called whenever the rules may have changed. */
    synchronized void review() {
        all.values().forEach(bound -> bound.permissions = permissionsOf(bound.binding));
    }

    private @Nullable Permissions permissionsOf(Binding binding) {
        try {
            Permissions permissions = access.authorizer().permissionsOf(binding.creator());
            return QueueNames.isGateways(binding.queueName())
                            || permissions.allows(Operation.PUT, TopicName.of(binding.queueName()))
                    ? permissions
                    : NOTHING;
        } catch (WaypostException e) {
            return e.code() == ErrorCode.LOGIN_FAILED ? NOTHING : null;
        }
    }

    synchronized List<String> problems() {
        Stream<String> idle = all.values().stream()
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

    private static boolean isDenied(Bound bound) {
        Permissions permissions = bound.permissions;
        return permissions != null
                && permissions.reach(Operation.SUBSCRIBE, bound.binding.pattern()) == Permissions.Reach.NONE;
    }
}
