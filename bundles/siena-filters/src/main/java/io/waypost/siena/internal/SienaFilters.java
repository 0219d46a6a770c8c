package io.waypost.siena.internal;

import io.waypost.broker.FilterEngine;
import io.waypost.dispatcher.StatusSource;
import io.waypost.dispatcher.config.Settings;
import io.waypost.dispatcher.internal.session.Losses;
import io.waypost.filter.Content;
import io.waypost.filter.Filter;
import io.waypost.filter.Sequence;
import io.waypost.message.Value;
import io.waypost.siena.internal.index.FilterCode;
import io.waypost.siena.internal.index.FilterCompiler;
import io.waypost.siena.internal.index.FilterIndex;
import io.waypost.siena.internal.index.Probe;
import java.util.List;
import java.util.Map;
import java.util.function.LongSupplier;
import java.util.function.Predicate;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.ConfigurationPolicy;
import org.osgi.service.component.annotations.Modified;
import org.osgi.service.metatype.annotations.Designate;

/** Provides the broker's filter engine. */
@Component(
        configurationPid = FiltersConfig.PID,
        configurationPolicy = ConfigurationPolicy.REQUIRE,
        immediate = true,
        service = {FilterEngine.class, StatusSource.class})
@Designate(ocd = FiltersConfig.class)
public final class SienaFilters implements FilterEngine, StatusSource {

    private final Settings<FiltersConfig> settings = new Settings<>(FiltersConfig.class, FiltersConfig.PID, Map.of());
    private final FilterCompiler compiler = new FilterCompiler();
    private final SequenceBudget budget = new SequenceBudget();
    private final LongSupplier nanoTime;

    @Activate
    public SienaFilters(Map<String, Object> properties) {
        this(properties, System::nanoTime);
    }

    SienaFilters(Map<String, Object> properties, LongSupplier nanoTime) {
        this.nanoTime = nanoTime;
        configure(properties);
    }

    @Modified
    public void configure(Map<String, Object> properties) {
        long bytes = settings.apply(properties).sequenceBudgetBytes();
        budget.setLimit(bytes > 0 ? bytes : Runtime.getRuntime().maxMemory() / 8);
    }

    @Override
    public Compiled compile(Filter filter) {
        return compiler.forIndex(filter);
    }

    @Override
    public Predicate<Content> test(Filter filter) {
        FilterCode code = compiler.code(filter);
        Value operand = new Value();
        return content -> code.matches(content, operand);
    }

    @Override
    public <T> Index<T> newIndex() {
        return new FilterIndex<>();
    }

    @Override
    public Search newSearch() {
        return new Probe();
    }

    @Override
    public Tracker track(Sequence sequence, Losses losses) {
        List<FilterCode> steps = sequence.steps().stream().map(compiler::code).toList();
        return new SequenceTracker(sequence, steps, budget, nanoTime, losses);
    }

    @Override
    public String part() {
        return "filters";
    }

    @Override
    public Map<String, Object> figures() {
        return Map.of("sequenceBytes", budget.used());
    }

    @Override
    public Map<String, Long> dropped() {
        return Map.of("sequence_budget", budget.dropped());
    }

    @Override
    public List<String> problems() {
        return settings.problems();
    }
}
