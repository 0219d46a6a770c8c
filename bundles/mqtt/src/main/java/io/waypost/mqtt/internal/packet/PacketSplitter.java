package io.waypost.mqtt.internal.packet;

import io.waypost.bytes.ByteWriter;

/** Cuts a stream into packets. Whole ones are shown where they lie. For one thread at a time. */
public final class PacketSplitter {

    /** Takes the packets. */
    public interface Sink {

        /** While it is false for the next packet, that and all after it are kept until {@link #resume}. */
        boolean takes(int type);

        /** Fails unless a packet that starts with that byte may have that size. */
        void check(int first, int size);

        void packet(int type, int flags, PacketReader rest);
    }

    private static final int LONGEST_HEAD = 5;

    private final Sink sink;
    private final PacketReader reader = new PacketReader();

    private ByteWriter kept = new ByteWriter(0);
    private int unfinishedSize;

    public PacketSplitter(Sink sink) {
        this.sink = sink;
    }

    /** The whole size of the packet that is under way, or 0 if none is or its length has not arrived. */
    public int unfinishedSize() {
        return unfinishedSize;
    }

    public int keptBytes() {
        return kept.size();
    }

    public void feed(byte[] bytes, int from, int to) {
        int at = from;
        while (kept.size() > 0 && at < to) {
            int end = sink.takes((kept.array()[0] & 0xFF) >>> 4)
                    ? Math.min(to, at + Math.max(1, unfinishedSize - kept.size()))
                    : to;
            kept.write(bytes, at, end);
            at = end;
            resume();
        }
        if (at < to) {
            kept.write(bytes, cut(bytes, at, to), to);
        }
    }

    public void resume() {
        int at = cut(kept.array(), 0, kept.size());
        if (at > 0) {
            kept = new ByteWriter(kept.size() - at).write(kept.array(), at, kept.size());
        }
    }

    private int cut(byte[] bytes, int from, int to) {
        int at = from;
        unfinishedSize = 0;
        while (hasHead(bytes, at, to) && sink.takes((bytes[at] & 0xFF) >>> 4)) {
            int first = bytes[at] & 0xFF;
            int length = reader.wrap(bytes, at + 1, to).readVarint();
            int size = reader.position() - at + length;
            sink.check(first, size);
            if (size > to - at) {
                unfinishedSize = size;
                break;
            }
            at += size;
            sink.packet(first >>> 4, first & 0xF, reader.wrap(bytes, at - length, at));
        }
        reader.release();
        return at;
    }

    private static boolean hasHead(byte[] bytes, int from, int to) {
        for (int at = from + 1; at < to; at++) {
            if (bytes[at] >= 0 || at - from == LONGEST_HEAD - 1) {
                return true;
            }
        }
        return false;
    }
}
