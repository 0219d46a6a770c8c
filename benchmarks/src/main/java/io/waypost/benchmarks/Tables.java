package io.waypost.benchmarks;

import static java.util.Objects.requireNonNull;

import io.waypost.harness.Program;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Measures systems in turn, round after round, and prints medians and ratios. */
record Tables(PrintWriter out, Pattern only, int rounds, int millis, Map<String, String> environment) {

    /** One system under one load. */
    record Side(Scenario scenario, String address) {}

    List<Scenario> chosen(List<Scenario> scenarios) {
        return scenarios.stream()
                .filter(scenario -> only.matcher(scenario.name()).find())
                .toList();
    }

    boolean table(List<Scenario> scenarios, String hub, String otherNames, Function<Scenario, List<Side>> other) {
        return table(scenarios, scenario -> hub, otherNames, other);
    }

    boolean table(
            List<Scenario> scenarios,
            Function<Scenario, String> hub,
            String otherNames,
            Function<Scenario, List<Side>> other) {
        if (!chosen(scenarios).isEmpty()) {
            String head = "| Load | Waypost | %s | Ratio | Target |".formatted(otherNames);
            out.printf("%n%s%n%s%n", head, head.replaceAll("[^|]+", "---"));
        }
        boolean met = true;
        for (Scenario scenario : chosen(scenarios)) {
            met &= compare(new Side(scenario, hub.apply(scenario)), other.apply(scenario));
        }
        return met;
    }

    private boolean compare(Side waypost, List<Side> others) {
        Map<Side, List<Double>> figures = new LinkedHashMap<>();
        List<Side> turns =
                Stream.concat(Stream.of(waypost), others.stream()).collect(Collectors.toCollection(ArrayList::new));
        for (int round = 0; round < rounds; round++) {
            turns.forEach(side ->
                    figures.computeIfAbsent(side, none -> new ArrayList<>()).add(measure(side)));
            Collections.rotate(turns, 1);
        }
        Scenario scenario = waypost.scenario;
        double ours = Scenario.median(requireNonNull(figures.get(waypost)));
        double ratio = others.stream()
                .mapToDouble(other -> scenario.ratio(ours, Scenario.median(requireNonNull(figures.get(other)))))
                .min()
                .orElseThrow();
        boolean met = ratio >= scenario.target();
        out.printf(
                Locale.ROOT,
                "| %s | %s | %.2f | %s%s |%n",
                scenario.name(),
                figures.values().stream().map(scenario::show).collect(Collectors.joining(" | ")),
                ratio,
                scenario.target() == Scenario.NO_TARGET
                        ? "none"
                        : String.format(Locale.ROOT, "%.2f", scenario.target()),
                met ? "" : ", missed");
        return met;
    }

    private double measure(Side side) {
        ProcessBuilder trial =
                Program.java(Trial.class, List.of(side.address, side.scenario.name(), Integer.toString(millis)));
        trial.environment().putAll(environment);
        return Double.parseDouble(Program.run(trial, "").output().strip());
    }
}
