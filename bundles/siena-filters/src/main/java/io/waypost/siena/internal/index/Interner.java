package io.waypost.siena.internal.index;

import java.lang.ref.WeakReference;
import java.util.Map;
import java.util.WeakHashMap;

/** Lets equal immutable objects be one, for as long as anything uses it. Any thread may call it. */
final class Interner<T> {

    private final Map<T, WeakReference<T>> known = new WeakHashMap<>();

    synchronized T intern(T value) {
        WeakReference<T> reference = known.get(value);
        T existing = reference == null ? null : reference.get();
        if (existing != null) {
            return existing;
        }
        known.put(value, new WeakReference<>(value));
        return value;
    }
}
