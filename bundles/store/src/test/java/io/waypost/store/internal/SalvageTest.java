package io.waypost.store.internal;

import static org.assertj.core.api.Assertions.assertThat;

import io.waypost.store.StoreFolder;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SalvageTest {

    @TempDir
    Path folder;

    private final List<String> remarks = new ArrayList<>();

    private List<Integer> salvage(Crashed crashed) throws IOException {
        Map<Path, ByteBuffer> before = crashed.content();
        StoreFolder target = new StoreFolder(folder.resolve("salvaged"));
        crashed.folder().salvage(target, remarks::add, store -> {});
        assertThat(crashed.content()).isEqualTo(before);
        try (RocksStore store = new RocksStore(target, Crashed.RESERVE_BYTES)) {
            return Crashed.numbersIn(store);
        }
    }

    @Test
    void copiesASoundStoreWhole() throws IOException {
        assertThat(salvage(Crashed.with(folder, 100, 100))).isEqualTo(Crashed.upTo(200));
        assertThat(remarks).isEmpty();
    }

    @Test
    void losesNoMoreOfALogThanTheRestOfOneBlock() throws IOException {
        Crashed crashed = Crashed.with(folder, 0, 1000);
        crashed.flip(".log", 0.5);

        assertThat(salvage(crashed)).hasSizeBetween(850, 999).startsWith(0).endsWith(999);
        assertThat(remarks).singleElement().asString().contains("does not open as it is");
    }

    @Test
    void losesOnlyTheBadBlocksOfATable() throws IOException {
        Crashed crashed = Crashed.with(folder, 1000, 10);
        for (double where : new double[] {0, 0.3, 0.6}) {
            crashed.flip(".sst", where);
        }

        assertThat(salvage(crashed)).hasSizeBetween(940, 1000).endsWith(1009);
        assertThat(remarks).hasSize(3).allMatch(remark -> remark.contains("bad block"));
    }

    @Test
    void takesFromTheLogWhatABadBlockHides() throws IOException {
        Crashed crashed = Crashed.with(folder, 1000, 0);
        try (RocksStore store = crashed.open()) {
            Crashed.write(store, 0, 1000);
            crashed = crashed.copyTo(folder.resolve("again"));
        }
        crashed.flip(".sst", 0.5);

        assertThat(salvage(crashed)).isEqualTo(Crashed.upTo(1000));
    }

    @ParameterizedTest
    @ValueSource(strings = {"MANIFEST", "CURRENT", "SYNCED", "FORMAT"})
    void needsNoneOfTheBookkeeping(String part) throws IOException {
        Crashed crashed = Crashed.with(folder, 100, 100);
        Files.delete(crashed.file(part));

        assertThat(salvage(crashed)).isEqualTo(Crashed.upTo(200));
    }

    @Test
    void findsTheTablesThatACutListLeavesOut() throws IOException {
        Crashed crashed = Crashed.with(folder, 100, 100);
        crashed.change("MANIFEST", list -> Arrays.copyOf(list, list.length / 3));

        assertThat(salvage(crashed)).isEqualTo(Crashed.upTo(200));
    }

    @Test
    void goesOnWithoutATable() throws IOException {
        Crashed crashed = Crashed.with(folder, 100, 100);
        Files.delete(crashed.file(".sst"));

        assertThat(salvage(crashed)).isEqualTo(Crashed.upTo(200).subList(100, 200));
    }
}
