package io.waypost.queue.internal.engine;

import java.util.List;

/** Hears which bindings there are, once the store has them and before whoever made the change is answered. */
public interface BindingListener {

    /** Replaces all that it has heard so far. */
    default void loaded(List<Binding> all) {}

    default void bound(Binding binding) {}

    default void unbound(Binding binding) {}

    /** Follows all the changes of a round. */
    default void committed() {}
}
