package io.waypost.benchmarks;

import io.waypost.filter.Filter;
import java.util.List;
import java.util.Map;

/** A matcher that holds numbered filters, and starts from an event's encoded bytes. For one thread. */
interface Contender {

    void add(int number, Filter filter);

    byte[] encode(Map<String, Object> event);

    /** The numbers of the filters that match. The list holds until the next call. */
    List<Integer> match(byte[] event);
}
