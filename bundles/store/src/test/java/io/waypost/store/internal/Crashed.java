package io.waypost.store.internal;

import static org.assertj.core.api.Assertions.assertThat;

import io.waypost.bytes.ByteReader;
import io.waypost.bytes.ByteWriter;
import io.waypost.store.Changes;
import io.waypost.store.Store;
import io.waypost.store.StoreFolder;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/** The files that a store leaves when its process is killed, and ways to harm them. */
record Crashed(StoreFolder folder) {

    static final long RESERVE_BYTES = 16 << 20;

    static byte[] key(int number) {
        return new ByteWriter(5).writeByte('T').writeInt(number).toArray();
    }

    static byte[] value(int number) {
        byte[] bytes = new byte[200];
        new Random(number).nextBytes(bytes);
        return bytes;
    }

    /** Each in a synced write of its own. */
    static void write(Store store, int from, int to) {
        for (int number = from; number < to; number++) {
            Changes changes = new Changes();
            changes.put(key(number), value(number));
            changes.sync();
            store.write(changes);
        }
    }

    /** The numbers of the records that it has, each checked. */
    static List<Integer> numbersIn(Store store) {
        List<Integer> numbers = new ArrayList<>();
        store.scan(new byte[] {'T'}, new byte[] {'U'}, (key, value) -> {
            assertThat(value.get()).isEqualTo(value(ByteReader.intAt(key, 1)));
            return numbers.add(ByteReader.intAt(key, 1));
        });
        return numbers;
    }

    static List<Integer> upTo(int count) {
        return IntStream.range(0, count).boxed().toList();
    }

    /** Has so many records in a table file, and then so many in its log. */
    static Crashed with(Path parent, int inTable, int inLog) throws IOException {
        StoreFolder live = new StoreFolder(parent.resolve("live"));
        try (RocksStore store = new RocksStore(live, RESERVE_BYTES)) {
            write(store, 0, inTable);
        }
        try (RocksStore store = new RocksStore(live, RESERVE_BYTES)) {
            write(store, inTable, inTable + inLog);
            return new Crashed(live).copyTo(parent.resolve("crashed"));
        }
    }

    Crashed copyTo(Path target) throws IOException {
        Files.createDirectories(target);
        for (Path file : folder.files()) {
            if (!file.endsWith("BALLAST")) {
                Files.copy(file, target.resolve(file.getFileName()));
            }
        }
        return new Crashed(new StoreFolder(target));
    }

    RocksStore open() {
        return new RocksStore(folder, RESERVE_BYTES);
    }

    /** The first whose name holds that. */
    Path file(String part) throws IOException {
        return folder.files().stream()
                .filter(file -> file.getFileName().toString().contains(part))
                .findFirst()
                .orElseThrow();
    }

    void change(String part, UnaryOperator<byte[]> harm) throws IOException {
        Files.write(file(part), harm.apply(Files.readAllBytes(file(part))));
    }

    void flip(String part, double where) throws IOException {
        change(part, bytes -> {
            bytes[(int) (bytes.length * where)] ^= 0x10;
            return bytes;
        });
    }

    Map<Path, ByteBuffer> content() throws IOException {
        Map<Path, ByteBuffer> content = new HashMap<>();
        for (Path file : folder.files()) {
            content.put(file, ByteBuffer.wrap(Files.readAllBytes(file)));
        }
        return content;
    }
}
