package io.waypost.benchmarks;

import io.waypost.broker.FilterEngine;
import io.waypost.bytes.ByteReader;
import io.waypost.bytes.ByteWriter;
import io.waypost.filter.Constraint;
import io.waypost.filter.Content;
import io.waypost.filter.Field;
import io.waypost.filter.Filter;
import io.waypost.message.Message;
import io.waypost.message.MessageJson;
import io.waypost.message.MessageLimits;
import io.waypost.siena.internal.SienaFilters;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.ObjIntConsumer;

/** Checks and matches a message as the broker does. */
final class WaypostContender implements Contender {

    private final FilterEngine engine = new SienaFilters(Map.of());
    private final FilterEngine.Index<Contender> index = engine.newIndex();
    private final FilterEngine.Search search = engine.newSearch();
    private final ByteReader reader = new ByteReader();
    private final Content content = new Content();
    private final List<Integer> found = new ArrayList<>();
    private final ObjIntConsumer<Contender> finder = this::note;

    /** Whether the event is a JSON body, and not attributes. */
    private final boolean json;

    WaypostContender(boolean json) {
        this.json = json;
    }

    @Override
    public void add(int number, Filter filter) {
        // From text, as a hub gets it, so that it shares nothing with other filters that a hub's would not.
        index.add(engine.compile(Filter.parse((json ? inBody(filter) : filter).toString())), this, number);
    }

    @SuppressWarnings("UnusedVariable")
    private void note(Contender target, int number) {
        found.add(number);
    }

    private static Filter inBody(Filter filter) {
        if (filter instanceof Filter.All all) {
            return Filter.allOf(
                    all.parts().stream().map(WaypostContender::inBody).toList());
        }
        if (filter instanceof Filter.Any any) {
            return Filter.anyOf(
                    any.parts().stream().map(WaypostContender::inBody).toList());
        }
        Constraint constraint = (Constraint) filter;
        return new Constraint(
                Field.of("body." + constraint.field().path()), constraint.operator(), constraint.operand());
    }

    @Override
    public byte[] encode(Map<String, Object> event) {
        ByteWriter out = new ByteWriter();
        (json ? Message.ofText(MessageJson.valueToText(event)) : Message.of(event)).writeTo(out);
        return out.toArray();
    }

    @Override
    public List<Integer> match(byte[] event) {
        MessageLimits.WIDEST.check(reader.wrap(event, 0, event.length));
        found.clear();
        search.run(index, content.pointAt(event, 0, event.length), finder, false);
        content.release();
        return found;
    }
}
