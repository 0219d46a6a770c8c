package io.waypost.queue.internal.engine;

import io.waypost.bytes.ByteReader;
import java.util.List;
import java.util.Optional;

/** Reads the queues back from the stores. It reads no message, so a backlog does not slow a start. */
final class Loader {

    private final Catalog catalog;
    private final Round round;

    Loader(Catalog catalog) {
        this.catalog = catalog;
        this.round = catalog.round;
    }

    /** Records whose queue or group is missing, as after a salvage, are passed over. */
    void load() {
        round.disk.forEach(
                Keys.DEFINITION.of(), (key, value) -> catalog.enter(Keys.number(key, 0), Definition.decode(value)));
        each(round.disk, Keys.GROUP, (queue, key, value) -> {
            ByteReader in = ByteReader.of(value);
            catalog.enter(queue, Keys.number(key, 1), in.readText(), in.readText());
        });
        each(
                round.disk,
                Keys.BINDING,
                (queue, key, value) ->
                        catalog.enter(queue, Binding.decode(queue.name().text(), key, value)));
        for (Shelf shelf : List.of(round.disk, round.memory)) {
            each(shelf, Keys.COUNTS, (queue, key, value) -> {
                queue.counts.load(value);
                round.timed.add(queue);
            });
            each(
                    shelf,
                    Keys.OFFSETS,
                    (queue, key, value) ->
                            offsets(queue, Keys.number(key, 1)).ifPresent(set -> set.load(Keys.number(key, 2), value)));
            each(
                    shelf,
                    Keys.RETRY,
                    (queue, key, value) -> group(queue, Keys.number(key, 1))
                            .filter(group -> group.owed.contains(Keys.number(key, 2)))
                            .ifPresent(group -> group.loadRetry(Keys.number(key, 2), value)));
        }
    }

    private interface Reader {

        void read(StoredQueue queue, byte[] key, byte[] value);
    }

    private void each(Shelf shelf, Keys kind, Reader reader) {
        shelf.forEach(
                kind.of(),
                (key, value) -> catalog.find(Keys.number(key, 0)).ifPresent(queue -> reader.read(queue, key, value)));
    }

    private static Optional<Offsets> offsets(StoredQueue queue, long set) {
        return set == 0
                ? Optional.of(queue.log.kept)
                : group(queue, set / 2).map(group -> set % 2 == 0 ? group.owed : group.fresh);
    }

    private static Optional<Group> group(StoredQueue queue, long id) {
        return queue.groups.stream().filter(group -> group.id == id).findFirst();
    }
}
