package io.waypost.filter;

import io.waypost.bytes.RollingHash;
import io.waypost.message.Value;
import java.util.Arrays;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Where each named value of a group lies, nested ones included, by its dotted path. Of two with the same path the later
 * counts. Reading a group is one pass that decodes no value.
 */
final class FieldTable {

    // Each row is these five numbers. A row is known by its offset, and 0 stands for none.
    private static final int HASH = 0;
    private static final int NAME = 1;
    private static final int VALUE = 2;
    private static final int PARENT = 3;
    private static final int NEXT = 4;
    private static final int WIDTH = 5;

    private static final int KEPT_ROWS = 128;
    private static final int[] NONE = {};

    private final Value cursor = new Value();
    private int[] rows = NONE;
    private int end;
    private int[] chains = NONE;
    private int mask;

    void read(byte[] bytes, int from, int to, boolean untyped) {
        cursor.setUntyped(untyped);
        end = WIDTH;
        readGroup(bytes, from, to, 0, 0);
        mask = 2 * Integer.highestOneBit(end / WIDTH) - 1;
        if (chains.length <= mask) {
            chains = new int[mask + 1];
        } else {
            Arrays.fill(chains, 0, mask + 1, 0);
        }
        for (int row = WIDTH; row < end; row += WIDTH) {
            int chain = rows[row + HASH] & mask;
            rows[row + NEXT] = chains[chain];
            chains[chain] = row;
        }
    }

    private void readGroup(byte[] bytes, int from, int to, int parent, long prefixHash) {
        int at = from;
        while (at < to) {
            int row = end;
            end += WIDTH;
            if (end > rows.length) {
                rows = Arrays.copyOf(rows, end + end / 2);
            }
            cursor.pointAtName(bytes, at);
            long hash = RollingHash.extend(prefixHash, bytes, cursor.from(), cursor.to());
            rows[row + HASH] = RollingHash.spread(hash);
            rows[row + NAME] = cursor.from();
            rows[row + VALUE] = cursor.to();
            rows[row + PARENT] = parent;
            at = cursor.pointAt(bytes, cursor.to()).to();
            if (cursor.isGroup()) {
                readGroup(bytes, cursor.from(), at, row, RollingHash.extend(hash, (byte) '.'));
            }
        }
    }

    @Nullable
    Value find(Field field) {
        int hash = field.pathHash();
        for (int row = chains[hash & mask]; row != 0; row = rows[row + NEXT]) {
            if (rows[row + HASH] == hash && hasPath(row, field.bytes) && !isInReplacedGroup(row)) {
                return cursor.pointAt(cursor.array(), rows[row + VALUE]);
            }
        }
        return null;
    }

    private boolean hasPath(int last, byte[] path) {
        byte[] bytes = cursor.array();
        int left = path.length;
        for (int row = last; ; row = rows[row + PARENT]) {
            for (int at = rows[row + VALUE] - 1; at >= rows[row + NAME]; at--) {
                if (left == 0 || path[--left] != bytes[at]) {
                    return false;
                }
            }
            if (rows[row + PARENT] == 0) {
                return left == 0;
            }
            if (left == 0 || path[--left] != '.') {
                return false;
            }
        }
    }

    /** A JSON object may repeat a name, and then nothing counts of the earlier value. */
    private boolean isInReplacedGroup(int member) {
        byte[] bytes = cursor.array();
        for (int group = rows[member + PARENT]; group != 0; group = rows[group + PARENT]) {
            for (int later = chains[rows[group + HASH] & mask]; later != group; later = rows[later + NEXT]) {
                if (rows[later + PARENT] == rows[group + PARENT]
                        && Arrays.equals(
                                bytes,
                                rows[later + NAME],
                                rows[later + VALUE],
                                bytes,
                                rows[group + NAME],
                                rows[group + VALUE])) {
                    return true;
                }
            }
        }
        return false;
    }

    void pathHashes(IntConsumer each) {
        for (int row = WIDTH; row < end; row += WIDTH) {
            each.accept(rows[row + HASH]);
        }
    }

    void release() {
        cursor.release();
        if (rows.length > KEPT_ROWS * WIDTH) {
            rows = NONE;
            chains = NONE;
        }
    }
}
