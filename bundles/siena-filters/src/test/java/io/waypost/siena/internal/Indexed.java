package io.waypost.siena.internal;

import io.waypost.broker.FilterEngine;
import io.waypost.filter.Content;
import io.waypost.filter.Filter;
import io.waypost.message.Message;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;

/** An index whose numbers are the positions at which filters were added. */
final class Indexed {

    private final FilterEngine engine = new SienaFilters(Map.of());
    private final ThreadLocal<FilterEngine.Search> searches = ThreadLocal.withInitial(engine::newSearch);
    private final List<FilterEngine.Compiled> compiled = new ArrayList<>();

    final FilterEngine.Index<Filter> index = engine.newIndex();

    /** Those that are in the index. */
    final SortedMap<Integer, Filter> filters = new TreeMap<>();

    int add(Filter filter) {
        int position = compiled.size();
        compiled.add(engine.compile(filter));
        index.add(compiled.get(position), filter, position);
        filters.put(position, filter);
        return position;
    }

    void remove(int position) {
        filters.remove(position);
        index.remove(compiled.get(position));
    }

    long weight(int position) {
        return compiled.get(position).weight();
    }

    List<Integer> match(Message event) {
        return match(Samples.contentOf(event), false).orElseThrow();
    }

    /** Returns nothing if the search gave up. */
    Optional<List<Integer>> match(Content content, boolean hurried) {
        List<Integer> found = new ArrayList<>();
        boolean finished = searches.get().run(index, content, (filter, position) -> found.add(position), hurried);
        Collections.sort(found);
        return finished ? Optional.of(found) : Optional.empty();
    }

    List<Integer> expected(Message event) {
        PlainEvaluator plain = new PlainEvaluator(event);
        return filters.keySet().stream()
                .filter(position -> plain.matches(filters.get(position)))
                .toList();
    }
}
