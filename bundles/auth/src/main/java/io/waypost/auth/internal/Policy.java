package io.waypost.auth.internal;

import io.waypost.auth.Rule;
import io.waypost.dispatcher.access.Operation;
import io.waypost.topic.TopicPattern;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** All rules, compiled by role. Users share their roles' indexes; only rules that name the user are compiled for each. */
final class Policy {

    private final Map<String, RuleSet> shared = new HashMap<>();
    private final Map<String, List<Rule>> personal;

    Policy(List<Rule> rules) {
        personal = rules.stream().filter(Policy::namesUser).collect(Collectors.groupingBy(Rule::role));
        rules.stream()
                .filter(rule -> !namesUser(rule))
                .map(rule -> new RuleSet.Bound(rule, new TopicPattern(rule.pattern())))
                .collect(Collectors.groupingBy(bound -> bound.rule().role()))
                .forEach((role, bound) -> shared.put(role, new RuleSet(bound)));
    }

    private static boolean namesUser(Rule rule) {
        return rule.pattern().contains(Rule.USER);
    }

    /** {@code ownName} is one that the user may go by, with those below it, unless a rule denies that. */
    Grants grantsOf(String user, Set<String> roles, Optional<String> ownName) {
        List<String> names = roles.stream()
                .map(role -> role.toLowerCase(Locale.ROOT))
                .sorted()
                .toList();
        List<RuleSet> sets = names.stream()
                .map(shared::get)
                .filter(Objects::nonNull)
                .collect(Collectors.toCollection(ArrayList::new));
        // Another realm's user may have a name that is not one level. No topic level equals it, so such rules match
        // nothing.
        if (user.matches("[^/+#\\x00]+")) {
            List<RuleSet.Bound> own = names.stream()
                    .flatMap(role -> personal.getOrDefault(role, List.of()).stream())
                    .map(rule -> new RuleSet.Bound(
                            rule, new TopicPattern(rule.pattern().replace(Rule.USER, user))))
                    .toList();
            if (!own.isEmpty()) {
                sets.add(new RuleSet(own));
            }
        }
        ownName.map(name -> new Rule(true, "issued", Operation.NAME.keyword(), name + "/#"))
                .ifPresent(rule ->
                        sets.add(new RuleSet(List.of(new RuleSet.Bound(rule, new TopicPattern(rule.pattern()))))));
        return new Grants(sets);
    }
}
