package io.waypost.store.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.waypost.bytes.ByteWriter;
import io.waypost.store.Changes;
import io.waypost.store.StoreFailure;
import io.waypost.store.StoreFolder;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RecoveryTest {

    /** A record's header, its batch's, and the key and value with their lengths. */
    private static final int RECORD_BYTES = 7 + 12 + 2 + 5 + 2 + 200;

    @TempDir
    Path folder;

    private static void assertStopsUntouched(Crashed crashed, String cause) throws IOException {
        Map<Path, ByteBuffer> before = crashed.content();
        try (RocksStore store = crashed.open()) {
            assertThat(store.problems()).singleElement().asString().contains(cause);
            assertThatThrownBy(() -> Crashed.write(store, 0, 1))
                    .isInstanceOf(StoreFailure.class)
                    .hasMessageContaining(cause);
        }
        assertThat(crashed.content()).isEqualTo(before);
    }

    private static void assertOpensWith(Crashed crashed, Inspection.Finding finding, int count) throws Exception {
        assertThat(new Inspection(crashed.folder()).find()).isEqualTo(finding);
        try (RocksStore store = crashed.open()) {
            assertThat(store.problems()).isEmpty();
            assertThat(Crashed.numbersIn(store)).isEqualTo(Crashed.upTo(count));
        }
    }

    @Test
    void hasEverySyncedWriteAfterACrash() throws Exception {
        assertOpensWith(Crashed.with(folder, 50, 300), Inspection.Finding.WHOLE, 350);
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 6, 7, 100, RECORD_BYTES - 1})
    void dropsAWriteThatWasCutOffBeforeItsSync(int written) throws Exception {
        Crashed crashed = Crashed.with(folder, 0, 20);
        crashed.change(
                ".log",
                log -> new ByteWriter().write(log).write(log, 0, written).toArray());

        assertOpensWith(crashed, Inspection.Finding.TORN, 20);
    }

    @Test
    void dropsAWriteWhoseSecondHalfALossOfPowerLeftAsZeros() throws Exception {
        Crashed crashed = Crashed.with(folder, 0, 20);
        crashed.change(
                ".log",
                log -> new ByteWriter()
                        .write(log)
                        .write(log, 0, 100)
                        .write(new byte[4096])
                        .toArray());

        assertOpensWith(crashed, Inspection.Finding.TORN, 20);
    }

    @Test
    void dropsASyncedLastWriteThatIsCutShortAndKeepsTheLog() throws Exception {
        Crashed crashed = Crashed.with(folder, 0, 20);
        crashed.change(".log", log -> Arrays.copyOf(log, log.length - 9));
        Path log = crashed.file(".log");
        byte[] torn = Files.readAllBytes(log);

        assertOpensWith(crashed, Inspection.Finding.TORN_AFTER_SYNC, 19);
        assertThat(folder.resolve("torn-" + log.getFileName())).hasBinaryContent(torn);
    }

    @ParameterizedTest
    @ValueSource(doubles = {0, 0.1, 0.49, 0.9, 0.999})
    void stopsAtAFlippedBitInTheLog(double where) throws IOException {
        Crashed crashed = Crashed.with(folder, 0, 300);
        crashed.flip(".log", where);

        assertStopsUntouched(crashed, "bin/waypost salvage");
    }

    @Test
    void stopsAtAFlippedLengthThatLooksLikeACutTail() throws IOException {
        Crashed crashed = Crashed.with(folder, 0, 20);
        crashed.change(".log", log -> {
            log[10 * RECORD_BYTES + 5] ^= 0x40;
            return log;
        });

        assertStopsUntouched(crashed, "it can be read up to change 10, and 20 had been synced");
    }

    @Test
    void stopsAtALogThatHasLostWholeRecords() throws IOException {
        Crashed crashed = Crashed.with(folder, 0, 20);
        crashed.change(".log", log -> Arrays.copyOf(log, 15 * RECORD_BYTES));

        assertStopsUntouched(crashed, "is damaged");
    }

    @ParameterizedTest
    @ValueSource(strings = {".log", ".sst", "MANIFEST", "CURRENT"})
    void stopsWithoutAFile(String part) throws IOException {
        Crashed crashed = Crashed.with(folder, 20, 20);
        Files.delete(crashed.file(part));

        assertStopsUntouched(crashed, "is damaged");
    }

    @ParameterizedTest
    @ValueSource(strings = {"MANIFEST", "SYNCED", "CURRENT"})
    void stopsAtAFlippedBitInItsBookkeeping(String part) throws IOException {
        Crashed crashed = Crashed.with(folder, 20, 20);
        crashed.flip(part, 0.6);

        assertStopsUntouched(crashed, "is damaged");
    }

    @Test
    void stopsOnReadingABadBlockOfATable() throws IOException {
        Crashed crashed = Crashed.with(folder, 300, 0);
        crashed.flip(".sst", 0.4);
        Path table = crashed.file(".sst");

        try (RocksStore store = crashed.open()) {
            assertThatThrownBy(() -> Crashed.numbersIn(store))
                    .isInstanceOf(StoreFailure.class)
                    .hasMessageContaining(table.getFileName().toString());
            assertThatThrownBy(() -> Crashed.write(store, 0, 1)).hasMessageContaining("nothing has been deleted");
        }
        assertThat(table).exists();
    }

    @Test
    void refusesANewerFormatUntouched() throws IOException {
        Crashed crashed = Crashed.with(folder, 5, 5);
        Files.writeString(crashed.file("FORMAT"), "waypost-store " + (StoreFolder.FORMAT + 1) + "\n");
        Files.delete(crashed.file("IN-USE"));

        assertStopsUntouched(crashed, "has format 2, and this Waypost knows only up to 1");
    }

    @Test
    void waitsForAStoreThatAnotherHasOpen() throws IOException {
        Crashed crashed = Crashed.with(folder, 5, 0);
        RocksStore first = crashed.open();
        try (RocksStore second = crashed.open()) {
            assertThat(second.problems()).singleElement().asString().contains("Another hub has the store");
            Crashed.write(first, 5, 6);
            first.close();

            await().until(() -> second.problems().isEmpty());
            assertThat(Crashed.numbersIn(second)).isEqualTo(Crashed.upTo(6));
        }
    }

    @Test
    void givesBackTheSpaceOfWhatIsDeleted() throws IOException {
        StoreFolder files = new StoreFolder(folder.resolve("store"));
        try (RocksStore store = new RocksStore(files, Crashed.RESERVE_BYTES)) {
            Changes filling = new Changes();
            Changes emptying = new Changes();
            for (int number = 0; number < 50_000; number++) {
                filling.put(Crashed.key(number), Crashed.value(number));
                emptying.delete(Crashed.key(number + 100));
            }
            store.write(filling);
            assertThat(dataBytes(files)).isGreaterThan(10_000_000);
            emptying.frees(filling.addedBytes());
            store.write(emptying);

            await().atMost(Duration.ofSeconds(40)).until(() -> dataBytes(files) < 100_000);
            assertThat(Crashed.numbersIn(store)).isEqualTo(Crashed.upTo(100));
        }
    }

    private static long dataBytes(StoreFolder files) throws IOException {
        return Stream.concat(files.filesEndingIn(".sst").stream(), files.filesEndingIn(".log").stream())
                .mapToLong(file -> file.toFile().length())
                .sum();
    }
}
