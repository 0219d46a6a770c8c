package io.waypost.auth.internal;

import io.waypost.auth.Accounts;
import io.waypost.auth.Rule;
import io.waypost.dispatcher.access.Operation;
import io.waypost.dispatcher.access.Permissions;
import io.waypost.topic.TopicName;
import io.waypost.topic.TopicPattern;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** One user's permissions: the rule sets of its roles, where a deny in any beats an allow in any. Immutable. */
final class Grants implements Permissions {

    private final RuleSet[] sets;

    Grants(List<RuleSet> sets) {
        this.sets = sets.toArray(RuleSet[]::new);
    }

    @Override
    public boolean allows(Operation operation, TopicName name) {
        int effects = 0;
        for (RuleSet set : sets) {
            effects |= set.effects(operation, name);
        }
        return effects == RuleSet.ALLOWED;
    }

    @Override
    public Reach reach(Operation operation, TopicPattern pattern) {
        if (pattern.hasWildcard()) {
            return decide(operation, pattern).reach();
        }
        return allows(operation, TopicName.of(pattern.text())) ? Reach.ALL : Reach.NONE;
    }

    @Override
    public Optional<String> ruleFor(Operation operation, TopicName name) {
        return decide(operation, new TopicPattern(name.toString())).rules().stream()
                .map(Rule::toString)
                .findFirst();
    }

    Accounts.Decision decide(Operation operation, TopicPattern pattern) {
        List<RuleSet.Bound> relevant = Stream.of(sets)
                .flatMap(set -> set.rules(operation).stream())
                .filter(bound -> bound.pattern().overlaps(pattern))
                .toList();
        Optional<Rule> denial = covering(relevant, false, pattern);
        if (denial.isPresent()
                || relevant.stream().noneMatch(bound -> bound.rule().allows())) {
            return new Accounts.Decision(Reach.NONE, denial.stream().toList());
        }
        Optional<Rule> permission = covering(relevant, true, pattern);
        if (permission.isPresent()
                && relevant.stream().allMatch(bound -> bound.rule().allows())) {
            return new Accounts.Decision(Reach.ALL, List.of(permission.get()));
        }
        return new Accounts.Decision(
                Reach.SOME, relevant.stream().map(RuleSet.Bound::rule).toList());
    }

    private static Optional<Rule> covering(List<RuleSet.Bound> rules, boolean allows, TopicPattern pattern) {
        return rules.stream()
                .filter(bound ->
                        bound.rule().allows() == allows && bound.pattern().covers(pattern))
                .map(RuleSet.Bound::rule)
                .findFirst();
    }
}
