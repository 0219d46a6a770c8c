package io.waypost.benchmarks;

import static io.waypost.filter.Filter.not;
import static io.waypost.filter.Filter.where;

import io.waypost.filter.Filter;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A kind of filter, and events for it. Where the values are not skewed they spread as the filters grow in number, so that
 * an event matches about one of them at any size.
 */
public enum Family {
    EQUALITY("equality", true) {
        @Override
        Filter filter(Random random, int size) {
            return where("symbol")
                    .equalTo(symbol(random, size / 4))
                    .and(where("venue").equalTo("V" + random.nextInt(4)));
        }

        @Override
        Map<String, Object> event(Random random, int size) {
            return quote(random, size / 4);
        }
    },
    MIXED("equality, range and prefix", true) {
        @Override
        Filter filter(Random random, int size) {
            int low = random.nextInt(1000);
            return where("symbol")
                    .equalTo(symbol(random, size / 20))
                    .and(where("price").atLeast(low))
                    .and(where("price").lessThan(low + 100 + random.nextInt(300)))
                    .and(where("region").startsWith(region(random.nextInt(8)).substring(0, 3 + 2 * random.nextInt(2))));
        }

        @Override
        Map<String, Object> event(Random random, int size) {
            return quote(random, size / 20);
        }
    },
    RANGES("ranges only", true) {
        @Override
        Filter filter(Random random, int size) {
            double side = 1000 / Math.sqrt(size);
            return span("x", random, side).and(span("y", random, side));
        }

        @Override
        Map<String, Object> event(Random random, int size) {
            return Map.of(
                    "x",
                    round(random.nextDouble(1000)),
                    "y",
                    round(random.nextDouble(1000)),
                    "speed",
                    random.nextInt(130));
        }
    },
    TEXT("suffix and substring", true) {
        @Override
        Filter filter(Random random, int size) {
            return random.nextBoolean()
                    ? where("host").endsWith("." + word(random.nextInt(size)) + ".example")
                    : where("text").contains(word(random.nextInt(3 * size)));
        }

        @Override
        Map<String, Object> event(Random random, int size) {
            return Map.of(
                    "host", "node%d.%s.example".formatted(random.nextInt(100), word(random.nextInt(size))),
                    "text",
                            "job %s of %s failed on %s"
                                    .formatted(
                                            word(random.nextInt(3 * size)),
                                            word(random.nextInt(3 * size)),
                                            word(random.nextInt(3 * size))),
                    "level", random.nextInt(5));
        }
    },
    SKEWED("skewed, with or and !=", true) {
        @Override
        Filter filter(Random random, int size) {
            return where("kind")
                    .equalTo("K" + skewed(random, 100))
                    .and(where("account")
                            .equalTo("A" + skewed(random, size))
                            .or(where("device").equalTo("D" + random.nextInt(size))))
                    .and(where("region").notEqualTo(region(skewed(random, 8))));
        }

        @Override
        Map<String, Object> event(Random random, int size) {
            return Map.of(
                    "kind", "K" + skewed(random, 100),
                    "account", "A" + skewed(random, size),
                    "device", "D" + random.nextInt(size),
                    "region", region(skewed(random, 8)));
        }
    },
    FEW_SYMBOLS("100 symbols, narrower ranges", false) {
        @Override
        Filter filter(Random random, int size) {
            return where("symbol").equalTo(symbol(random, 100)).and(span("price", random, 100_000.0 / size));
        }

        @Override
        Map<String, Object> event(Random random, int size) {
            return quote(random, 100);
        }
    },
    THRESHOLDS("thresholds that events stay under", false) {
        @Override
        Filter filter(Random random, int size) {
            return where("price").greaterThan(1000 + random.nextDouble(1000));
        }

        @Override
        Map<String, Object> event(Random random, int size) {
            return quote(random, 100);
        }
    },
    OWN_NAMES("each on an attribute of its own", false) {
        @Override
        Filter filter(Random random, int size) {
            return where("sensor" + random.nextInt(size)).greaterThan(30);
        }

        @Override
        Map<String, Object> event(Random random, int size) {
            return Map.of("sensor" + random.nextInt(size), 31.5, "site", "north");
        }
    },
    NEGATIONS("worst: only negations, which all fail", false) {
        @Override
        Filter filter(Random random, int size) {
            return not(where("symbol").equalTo(symbol(random, size)))
                    .and(not(where("price").exists()));
        }

        @Override
        Map<String, Object> event(Random random, int size) {
            return quote(random, size);
        }
    };

    final String label;

    /** Whether it is measured beside event-ruler. */
    final boolean compared;

    Family(String label, boolean compared) {
        this.label = label;
        this.compared = compared;
    }

    abstract Filter filter(Random random, int size);

    abstract Map<String, Object> event(Random random, int size);

    /** The same in every process. */
    Stream<Filter> filters(int size) {
        Random random = new Random(size);
        return Stream.generate(() -> filter(random, size)).limit(size);
    }

    Stream<Map<String, Object>> events(int size) {
        Random random = new Random(-size);
        return Stream.generate(() -> event(random, size));
    }

    static String region(int number) {
        return List.of("eu", "us", "ap", "sa").get(number % 4) + (number % 8 < 4 ? "-north-1" : "-south-1");
    }

    private static String symbol(Random random, int symbols) {
        return "S" + random.nextInt(symbols);
    }

    private static Map<String, Object> quote(Random random, int symbols) {
        return Map.of(
                "symbol", symbol(random, symbols),
                "venue", "V" + random.nextInt(4),
                "price", round(random.nextDouble(1000)),
                "region", region(random.nextInt(8)));
    }

    private static Filter span(String name, Random random, double width) {
        double low = round(random.nextDouble(1000));
        return where(name).between(low, round(low + width * (0.5 + random.nextDouble())));
    }

    private static double round(double number) {
        return Math.round(number * 1000) / 1000.0;
    }

    /** From 6 to 10 letters, the same for the same number. */
    private static String word(int number) {
        SplittableRandom letters = new SplittableRandom(number);
        return letters.ints(6 + letters.nextInt(5), 'a', 'z' + 1)
                .mapToObj(Character::toString)
                .collect(Collectors.joining());
    }

    /** Follows Zipf's law. */
    private static int skewed(Random random, int values) {
        return (int) Math.pow(values + 1.0, random.nextDouble()) - 1;
    }
}
