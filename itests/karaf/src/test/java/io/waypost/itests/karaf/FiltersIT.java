package io.waypost.itests.karaf;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.waypost.harness.Distribution;
import io.waypost.harness.Program;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The examples in docs/filters.md, in the unpacked distribution. */
class FiltersIT {

    private static final Duration PATIENCE = Duration.ofMinutes(1);

    @TempDir
    static Path folder;

    private static Distribution hub;

    @BeforeAll
    static void start() {
        hub = new Distribution(Distribution.archive(), folder.resolve("hub"));
        hub.start();
    }

    @AfterAll
    static void stop() {
        hub.close();
    }

    private static Program subscribed(String... arguments) {
        return Distribution.startUntil("subscribed", hub.script("waypost", arguments));
    }

    @Test
    void aSequenceIsFollowedForEachUser() {
        try (Program sub = subscribed(
                "sub",
                "logins",
                "--where",
                "ok = false",
                "--then",
                "ok = false",
                "--then",
                "ok = true",
                "--within",
                "1m",
                "--per",
                "user",
                "--count",
                "1")) {
            hub.shell(
                            "waypost:pub logins one -a ok=false -a user=ann",
                            "waypost:pub logins other -a ok=true -a user=bob",
                            "waypost:pub logins two -a ok=false -a user=ann",
                            "waypost:pub logins three -a ok=true -a user=ann")
                    .output();

            assertThat(sub.finish().output()).isEqualTo("one\ntwo\nthree\n");
        }
    }

    @Test
    void theShellSaysWhichConstraintFails() {
        assertThat(hub.shell("waypost:filter-test \"symbol = 'AB' and price > 10\" -a symbol=AB -a price=9.5")
                        .out())
                .contains("price > 10  price is 9.5");
    }

    @Test
    void withoutItsBundleAFilterIsRefusedAndOneThatWasThereComesBack() {
        try (Program sub = subscribed("sub", "plant/#", "--where", "celsius > 30 and site = 'north'", "--count", "1")) {
            hub.shell("bundle:stop io.waypost.siena").output();

            assertThat(hub.waypost("sub", "a", "--where", "n = 1").err())
                    .contains("feature:install waypost-siena-filters");
            assertThat(hub.waypost("sub", "a", "--count", "0").err()).isEqualTo("subscribed\n");

            hub.shell("bundle:start io.waypost.siena").output();
            await().atMost(PATIENCE)
                    .until(() -> hub.waypost("subscription-list").output().contains("celsius > 30"));
            hub.waypost("pub", "plant/boiler", "fine", "-a", "celsius=20", "-a", "site=north")
                    .output();
            hub.waypost("pub", "plant/boiler", "too hot", "-a", "celsius=31.5", "-a", "site=north")
                    .output();

            Program.Result result = sub.finish();
            assertThat(result.output()).isEqualTo("too hot\n");
            assertThat(result.err()).contains("filter engine was stopped").doesNotContain("Lost the hub");
        }
    }
}
