package io.waypost.overlay.internal.mesh;

import java.util.ArrayList;
import java.util.List;

/** A body that this hub has made, and keeps until each of its hubs has it. Guarded by the mesh. */
final class Parcel {

    /** A parcel is sealed once it has so many bytes. */
    static final int FULL_BYTES = 64 * 1024;

    private static final int OVERHEAD = 128;

    final Kind kind;
    final Body body;

    /** Whether a backlog slows whoever has made it. Nothing slows state, or the hub's own answers. */
    final boolean restrained;

    /** The streams that it has been put in. */
    final List<OutStream> streams = new ArrayList<>(1);

    private int holders;

    Parcel(Kind kind, Body body) {
        this(kind, body, kind == Kind.DATA);
    }

    Parcel(Kind kind, Body body, boolean restrained) {
        this.restrained = restrained;
        this.kind = kind;
        this.body = body;
    }

    /** The heap that it takes. */
    int cost() {
        return body.bytes().length + OVERHEAD;
    }

    /** Returns how much more the hub's budget is to be charged, as does {@link #release}. */
    long hold() {
        return holders++ == 0 ? cost() : 0;
    }

    long release() {
        return --holders == 0 ? -cost() : 0;
    }
}
