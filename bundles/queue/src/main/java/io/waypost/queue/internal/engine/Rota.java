package io.waypost.queue.internal.engine;

import static java.util.Objects.requireNonNull;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Shares one group's messages among its consumers, in turn. */
final class Rota {

    /** A view outlasts its consumers, so that taking one message at a time does not search from the start each time. */
    private static final int IDLE_VIEWS = 8;

    private static final int LONGEST_IDLE_FILTER = 512;

    private final Group group;
    private final Set<Taker> takers = new LinkedHashSet<>(2);

    /** By filter. The one that was served or left last comes last. */
    private final Map<String, View> views = new LinkedHashMap<>(2);

    private boolean ordered;
    private boolean stalled;

    /** In an ordered group, who was last given a message. */
    private @Nullable Taker active;

    Rota(Group group) {
        this.group = group;
    }

    int size() {
        return takers.size();
    }

    int inFlight() {
        return takers.stream().mapToInt(Taker::leaseCount).sum();
    }

    /** How many more its consumers may be sent. */
    long credit() {
        return takers.stream().mapToLong(Taker::credit).sum();
    }

    List<Taker> takers() {
        return List.copyOf(takers);
    }

    void checkJoin(boolean inOrder) {
        if (!takers.isEmpty() && inOrder != ordered) {
            throw group.queue.name().otherOrder(group.name, ordered);
        }
    }

    View join(Taker taker, Selector selector, boolean inOrder) {
        ordered = inOrder;
        takers.add(taker);
        View view = views.computeIfAbsent(selector.text(), text -> new View(group, selector));
        view.takers++;
        group.queue.round.active.add(group);
        return view;
    }

    void leave(Taker taker, View view) {
        takers.remove(taker);
        view.hungry.remove(taker);
        active = taker.equals(active) ? null : active;
        if (--view.takers == 0) {
            views.remove(taker.selector.text());
            // A long filter is not paid for once its consumers have gone.
            if (taker.selector.text().length() <= LONGEST_IDLE_FILTER) {
                views.put(taker.selector.text(), view);
            }
            List<View> idle =
                    views.values().stream().filter(each -> each.takers == 0).toList();
            if (idle.size() > IDLE_VIEWS) {
                views.values().remove(idle.getFirst());
            }
        }
        group.queue.round.wake(group);
    }

    void offer(long offset) {
        views.values().forEach(view -> view.offer(offset));
        group.queue.round.wake(group);
    }

    /** Has the next tick try again, for something whose end nobody announces. */
    void stall() {
        stalled = true;
    }

    void recallAll() {
        takers.forEach(Taker::recallAll);
    }

    void tick() {
        for (Taker taker : takers()) {
            taker.tick();
        }
        if (stalled) {
            stalled = false;
            takers.forEach(Taker::askForMore);
        }
    }

    /** Returns false if the round ran out of time first. */
    boolean serve() {
        Round round = group.queue.round;
        if (group.queue.definition().paused() || (ordered && group.pausingCount() > 0)) {
            return true;
        }
        Deque<View> turns = new ArrayDeque<>(views.values());
        for (View view = turns.poll(); view != null; view = turns.poll()) {
            if (serveOne(view)) {
                turns.add(view);
            }
            if (!round.hasTime()) {
                giveWay(view);
                return false;
            }
        }
        return true;
    }

    /** A long search for one filter lets the others go first in the next round. */
    private void giveWay(View view) {
        views.entrySet().stream()
                .filter(each -> each.getValue().equals(view))
                .map(Map.Entry::getKey)
                .findFirst()
                .ifPresent(text -> views.put(text, requireNonNull(views.remove(text))));
    }

    private boolean serveOne(View view) {
        Taker taker = nextTaker(view);
        long offset = taker == null ? View.NOTHING : view.next();
        if (taker == null || offset == View.NOTHING) {
            return false;
        }
        taker.lease(offset);
        active = taker;
        if (!ordered && view.hungry.size() > 1) {
            view.hungry.remove(taker);
            view.hungry.add(taker);
        }
        return true;
    }

    private @Nullable Taker nextTaker(View view) {
        if (ordered && active != null && active.leaseCount() > 0) {
            return view.hungry.contains(active) && active.wantsMore() ? active : null;
        }
        while (!view.hungry.isEmpty()) {
            Taker first = view.hungry.iterator().next();
            if (first.wantsMore()) {
                return first;
            }
            view.hungry.remove(first);
        }
        return null;
    }
}
