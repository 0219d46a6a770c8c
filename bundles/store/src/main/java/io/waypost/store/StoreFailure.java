package io.waypost.store;

/** The store cannot be read or written. A write that fails so may still turn out to have been made. */
public final class StoreFailure extends RuntimeException {

    private static final long serialVersionUID = 1L;

    public StoreFailure(String sentence) {
        super(sentence);
    }
}
