package io.waypost.store.internal;

/** Decides when deleted data is worth a compaction, without which it stays on the disk. Any thread may call it. */
final class Garbage {

    private static final long LEAST_BYTES = 1 << 20;
    private static final long LEAST_WHILE_BUSY = 64 << 20;
    private static final int LOOKS_APART_WHILE_BUSY = 10;
    private static final int QUIET_LOOKS = 2;

    /** Nobody knows what the last run left. */
    private boolean unknown = true;

    private long bytes;
    private int quietLooks;
    private long looksSinceLast;

    synchronized void add(long freed) {
        if (freed > 0) {
            bytes += freed;
            quietLooks = 0;
        }
    }

    /** Asked once a second. A yes starts the count anew. */
    synchronized boolean isDue(long tableBytes, boolean diskIsShort) {
        quietLooks = Math.min(QUIET_LOOKS, quietLooks + 1);
        looksSinceLast++;
        boolean due;
        if (diskIsShort) {
            due = unknown || bytes >= LEAST_BYTES;
        } else if (quietLooks == QUIET_LOOKS) {
            due = (unknown && tableBytes >= LEAST_BYTES) || bytes >= Math.max(LEAST_BYTES, tableBytes / 20);
        } else {
            due = looksSinceLast >= LOOKS_APART_WHILE_BUSY
                    && tableBytes >= LEAST_WHILE_BUSY
                    && bytes >= tableBytes - tableBytes / 4;
        }
        if (due) {
            unknown = false;
            looksSinceLast = 0;
            bytes = 0;
        }
        return due;
    }
}
