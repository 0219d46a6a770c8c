package io.waypost.broker.trace;

import io.waypost.wire.Excerpt;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** Gathers what one hub finds for a probe, within bounds of size and time. For one thread at a time. */
public final class Findings {
    private static final int MOST_MATCHES = 100;
    private static final int MOST_MISSES = 20;
    private static final Duration LONGEST_SEARCH = Duration.ofSeconds(2);

    private record Near(Finding.Receiver receiver, Miss miss) {}

    private final Probe probe;
    private final Excerpt excerpt;
    private final long deadline = System.nanoTime() + LONGEST_SEARCH.toNanos();
    private final Map<Finding.Verdict, List<Finding>> matches = new EnumMap<>(Finding.Verdict.class);
    private final List<Near> nearest = new ArrayList<>();
    private final List<String> notes = new ArrayList<>();
    private final Set<String> receivers = new HashSet<>();
    private long omitted;
    private boolean cutShort;

    public Findings(Probe probe) {
        this.probe = probe;
        this.excerpt = new Excerpt(MOST_MATCHES, probe.search());
    }

    private boolean isAskedFor(Finding.Receiver receiver) {
        return excerpt.finds(receiver.name(), receiver.user(), receiver.address());
    }

    /** Takes one whose pattern and filter the routing code has found to match. */
    public void matched(Finding finding) {
        if (finding.verdict() == Finding.Verdict.YES) {
            receivers.add(
                    finding.receiver().address() + " " + finding.receiver().name());
        }
        List<Finding> same = matches.computeIfAbsent(finding.verdict(), none -> new ArrayList<>());
        if (isAskedFor(finding.receiver()) && same.size() < MOST_MATCHES) {
            same.add(finding);
        } else if (isAskedFor(finding.receiver())) {
            omitted++;
        }
    }

    /** Looks among these for the ones that nearly match, for as long as there is time. It passes over those that do match. */
    public void lookForMisses(Stream<Finding.Receiver> candidates) {
        cutShort |= candidates.anyMatch(receiver -> {
            if (isAskedFor(receiver)) {
                Miss.of(receiver.want(), probe).ifPresent(miss -> keepIfNear(new Near(receiver, miss)));
            }
            return System.nanoTime() - deadline > 0;
        });
    }

    private void keepIfNear(Near near) {
        nearest.add(near);
        nearest.sort(Comparator.comparingInt(each -> each.miss.distance()));
        if (nearest.size() > MOST_MISSES) {
            nearest.removeLast();
            omitted++;
        }
    }

    public void note(String sentence) {
        notes.add(sentence);
    }

    public HubTrace toTrace(List<String> way) {
        List<String> all = new ArrayList<>(notes);
        if (omitted > 0) {
            all.add("%d more match or nearly do. Search for a client or queue to see it.".formatted(omitted));
        }
        if (cutShort) {
            all.add("There was no time to look for near misses among all. Search for a client or queue.");
        }
        Stream<Finding> misses =
                nearest.stream().map(near -> new Finding(near.receiver, Finding.Verdict.NO, near.miss.reason()));
        return new HubTrace(
                way.getLast(),
                way,
                Finding.Verdict.YES,
                "",
                receivers.size(),
                Stream.concat(matches.values().stream().flatMap(List::stream), misses)
                        .toList(),
                all);
    }
}
