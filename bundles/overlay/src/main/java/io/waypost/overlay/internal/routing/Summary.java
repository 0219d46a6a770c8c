package io.waypost.overlay.internal.routing;

import static java.util.Objects.requireNonNull;

import io.waypost.broker.Want;
import io.waypost.filter.Filter;
import io.waypost.peer.PeerNames;
import io.waypost.topic.TopicPattern;
import io.waypost.topic.TopicTree;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * What a hub tells the others that it wants: a few roots, which between them cover all its subscriptions. Past its cap,
 * many roots are replaced by one that is wider than any. For one thread at a time.
 */
public final class Summary {

    /** The characters of text that a summary may have for each want of its cap. */
    private static final int TEXT_A_WANT = 512;

    /** What the other hubs must add, and then remove. */
    public record Difference(List<Want> added, List<Want> removed) {}

    /** A want, how many subscriptions have it, and its root. */
    private static final class Member {
        int count;

        @Nullable
        Root root;
    }

    private static final class Root {

        final Term term;

        /** Those that it covers. Unless it was made by widening, its own is among them. */
        final Set<Want> members = new LinkedHashSet<>(2);

        final @Nullable Want own;

        Root(Term term, @Nullable Want own) {
            this.term = term;
            this.own = own;
        }
    }

    private final Map<Want, Member> members = new HashMap<>();
    private final TopicTree<Set<Root>> byPattern = new TopicTree<>();
    private final Set<Root> roots = new LinkedHashSet<>();
    private final Set<Root> outgrown = new LinkedHashSet<>();
    private final Map<Want, Integer> changes = new LinkedHashMap<>();
    private int cap;
    private long weight;

    public Summary(int cap) {
        this.cap = cap;
    }

    public void setCap(int next) {
        if (next != cap) {
            cap = next;
            outgrown.addAll(roots);
        }
    }

    /** Whether it asks for more than is wanted. */
    public boolean isWidened() {
        return roots.stream().anyMatch(root -> root.own == null);
    }

    /** Takes note of so many subscriptions more or fewer. */
    public void change(Want want, int more) {
        Member member = members.computeIfAbsent(want, none -> new Member());
        member.count += more;
        Root root = member.root;
        if (member.count > 0 && root == null) {
            place(want);
        } else if (member.count <= 0) {
            members.remove(want);
            if (root != null && root.members.remove(want) && want.equals(root.own)) {
                outgrown.add(root);
            }
        }
    }

    private void place(Want want) {
        Term term = Term.of(want);
        Root root = coverOf(term).orElseGet(() -> plant(term, want));
        adopt(root, want);
        while (roots.size() > cap || weight > (long) cap * TEXT_A_WANT + Term.LONGEST_FILTER) {
            widen();
        }
    }

    private void adopt(Root root, Want want) {
        root.members.add(want);
        requireNonNull(members.get(want)).root = root;
    }

    private Optional<Root> coverOf(Term term) {
        List<Set<Root>> candidates = new ArrayList<>();
        TopicPattern pattern = term.want.pattern();
        // A wildcard is then a level that only a wildcard matches.
        byPattern.match(PeerNames.asTopic(pattern.text()), found -> candidates.add(found) ? 0 : 1);
        return candidates.stream()
                .filter(found -> found.iterator().next().term.want.pattern().covers(pattern))
                .flatMap(Set::stream)
                .filter(root -> root.term.coversFilterOf(term))
                .findFirst();
    }

    /** Makes a root, which takes over all that it covers. */
    private Root plant(Term term, @Nullable Want own) {
        Root root = new Root(term, own);
        TopicPattern pattern = term.want.pattern();
        Set<Root> rivals = pattern.hasWildcard() ? roots : Objects.requireNonNullElse(byPattern.get(pattern), Set.of());
        for (Root covered : rivals.stream()
                .filter(other ->
                        (other.term.want.pattern().equals(pattern) || pattern.covers(other.term.want.pattern()))
                                && term.coversFilterOf(other.term))
                .toList()) {
            uproot(covered);
            covered.members.forEach(want -> adopt(root, want));
        }
        Set<Root> siblings = Objects.requireNonNullElseGet(byPattern.get(pattern), () -> new LinkedHashSet<>(2));
        siblings.add(root);
        byPattern.put(pattern, siblings);
        roots.add(root);
        weight += term.weight();
        changes.merge(term.want, 1, Integer::sum);
        return root;
    }

    private void uproot(Root root) {
        TopicPattern pattern = root.term.want.pattern();
        Set<Root> siblings = requireNonNull(byPattern.get(pattern));
        siblings.remove(root);
        if (siblings.isEmpty()) {
            byPattern.remove(pattern);
        }
        roots.remove(root);
        outgrown.remove(root);
        weight -= root.term.weight();
        changes.merge(root.term.want, -1, Integer::sum);
    }

    /** Plants the narrowest term that replaces an eighth of the roots, as {@code #} always does. */
    private void widen() {
        Map<Want, List<Term>> candidates = roots.stream()
                .flatMap(root -> root
                        .term
                        .wider()
                        .collect(Collectors.toMap(term -> term.want, term -> term, (one, same) -> one, TreeMap::new))
                        .values()
                        .stream())
                .collect(Collectors.groupingBy(term -> term.want, TreeMap::new, Collectors.toList()));
        int enough = Math.min(roots.size(), Math.max(2, roots.size() / 8));
        Term chosen = candidates.values().stream()
                .filter(same -> same.size() >= enough)
                .max(Comparator.comparingInt(
                                (List<Term> same) -> same.getFirst().narrowness())
                        .thenComparingInt(List::size))
                .orElseThrow()
                .getFirst();
        plant(chosen, null);
    }

    /** Returns what has changed since the last call. */
    public Difference settle() {
        // A wide root goes once its members fit with room to spare, so that a count near the cap does not flip it
        // often.
        roots.stream()
                .filter(root -> root.own == null
                        && (root.members.isEmpty() || roots.size() + root.members.size() <= cap - cap / 4))
                .forEach(outgrown::add);
        while (!outgrown.isEmpty()) {
            List<Root> gone = List.copyOf(outgrown);
            gone.forEach(this::uproot);
            gone.forEach(root -> root.members.forEach(this::place));
        }
        Difference difference = new Difference(changed(1), changed(-1));
        changes.clear();
        return difference;
    }

    private List<Want> changed(int sign) {
        return changes.entrySet().stream()
                .filter(change -> change.getValue() * sign > 0)
                .map(Map.Entry::getKey)
                .toList();
    }

    /** Makes a want that another hub has sent fit for an index, widening it if need be. */
    public static Want checked(String pattern, String filter) {
        return new Want(new TopicPattern(pattern), Term.parse(filter).equals(Filter.everything()) ? "" : filter);
    }
}
