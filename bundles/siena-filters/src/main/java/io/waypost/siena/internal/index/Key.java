package io.waypost.siena.internal.index;

import io.waypost.filter.Field;

/** Something that a message must read as, from {@code low} to {@code high}, to pass a constraint. */
record Key(Dimension dimension, long low, long high) {

    /** Every message passes it. */
    static final Key ALWAYS = point(Dimension.ALWAYS, 0);

    static Key point(Dimension dimension, long value) {
        return new Key(dimension, value, value);
    }

    /** Takes a field of the attributes or of a JSON body. */
    static Key presence(Field field) {
        return point(Dimension.pathsBeside(field), field.pathHash());
    }

    Dimension.Reading reading() {
        return dimension.reading();
    }
}
