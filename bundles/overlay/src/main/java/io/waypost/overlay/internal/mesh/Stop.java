package io.waypost.overlay.internal.mesh;

import io.waypost.ErrorCode;
import io.waypost.bytes.ByteReader;
import io.waypost.bytes.ByteWriter;
import io.waypost.overlay.internal.routing.Node;

/**
 * One of the hubs that a packet is for, and the packet's place in the stream to that hub.
 *
 * @param slot what stands for that hub in the packet's audiences
 * @param position the weight of all that came before in the stream
 * @param attempt how often the stream has been sent again
 * @param flagged in DATA and STATE, that an ACK is wanted at once; in an ACK, that something is missing
 */
record Stop(Node node, int slot, long stream, long position, int attempt, boolean flagged) {

    static Stop read(ByteReader in) {
        Stop stop = new Stop(
                Node.read(in), in.readVarint(), in.readLong(), in.readLong(), in.readVarint(), in.readByte() != 0);
        if (stop.slot >= Remotes.MOST) {
            throw ErrorCode.PROTOCOL.because("A packet's slot is out of range.");
        }
        return stop;
    }

    void writeTo(ByteWriter out) {
        node.writeTo(out)
                .writeVarint(slot)
                .writeLong(stream)
                .writeLong(position)
                .writeVarint(attempt)
                .writeByte(flagged ? 1 : 0);
    }
}
