package io.waypost.benchmarks;

import io.waypost.harness.Distribution;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** Further hubs, each linked with the one before it. */
final class Chain implements AutoCloseable {

    private final List<Distribution> hubs = new ArrayList<>();

    /** {@code preparation} is given each new hub once it runs. */
    void extend(Distribution first, Path folder, int links, Consumer<Distribution> preparation) {
        while (hubs.size() < links) {
            Distribution previous = hubs.isEmpty() ? first : hubs.getLast();
            Distribution next = new Distribution(Distribution.archive(), folder.resolve("hub-" + hubs.size()));
            hubs.add(next);
            next.start();
            preparation.accept(next);
            next.linkTo(previous, previous.address(), 1);
        }
    }

    String lastAddress() {
        return hubs.getLast().address();
    }

    @Override
    public void close() {
        hubs.forEach(Distribution::close);
    }
}
