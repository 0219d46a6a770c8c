package io.waypost.queue.internal.engine;

import static org.assertj.core.api.Assertions.assertThat;

import io.waypost.message.Message;
import io.waypost.queued.Entry;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Compares all that the engine keeps with what the reference does. */
record Audit(Bench bench, Reference model) {

    static Reference.Dead deadOf(Entry entry) {
        return new Reference.Dead(
                Bench.numberOf(entry),
                entry.deadLetter().group(),
                entry.deadLetter().attempts());
    }

    void compare() {
        model.delayed.sort(Comparator.comparingLong(item -> item.due));
        List<Entry> all = bench.browse(Bench.QUEUE, "");
        assertThat(all.stream().map(Bench::numberOf).toList()).isEqualTo(withDelayed(model.kept));
        model.groups.forEach((group, debts) -> assertThat(bench.browse(Bench.QUEUE, group).stream()
                        .map(Bench::numberOf)
                        .toList())
                .isEqualTo(withDelayed(debts.keySet())));
        assertThat(counted(bench.browse(Bench.DEAD, "").stream().map(Audit::deadOf)))
                .isEqualTo(counted(model.dead.stream()));

        Message described = Message.of(bench.queues.reports.describe(Bench.QUEUE));
        assertThat(described.integer("depth")).isEqualTo(model.kept.size());
        assertThat(described.integer("delayed")).isEqualTo(model.delayed.size());
        assertThat(described.integer("bytes"))
                .isEqualTo(
                        all.stream().mapToLong(entry -> entry.message().size()).sum());
        assertThat(described.integer("inFlight"))
                .isEqualTo(model.debts().stream()
                        .filter(debt -> debt.holder != null)
                        .count());
        described
                .groups("groups")
                .forEach(group -> assertThat(group.integer("depth"))
                        .isEqualTo(model.groups.get(group.string("name")).size()));
    }

    private List<Long> withDelayed(Collection<Reference.Item> items) {
        return Stream.concat(items.stream(), model.delayed.stream())
                .map(item -> item.number)
                .toList();
    }

    private static Map<Reference.Dead, Long> counted(Stream<Reference.Dead> letters) {
        return letters.collect(Collectors.groupingBy(letter -> letter, Collectors.counting()));
    }
}
