package io.waypost.broker.internal;

import io.waypost.bytes.ByteWriter;
import io.waypost.dispatcher.access.Permissions;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** The topic that a client was last allowed to publish to, which most publish to again. For one thread at a time. */
final class LastTopic {

    private final ByteWriter name = new ByteWriter(0);
    private @Nullable Permissions allowedUnder;

    @SuppressWarnings("ReferenceEquality") // A change of rules replaces the object.
    boolean is(Permissions permissions, byte[] bytes, int from, int to) {
        return allowedUnder == permissions && Arrays.equals(name.array(), 0, name.size(), bytes, from, to);
    }

    void set(Permissions permissions, byte[] bytes, int from, int to) {
        name.clear().write(bytes, from, to);
        allowedUnder = permissions;
    }
}
