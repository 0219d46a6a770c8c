package io.waypost.benchmarks;

import io.waypost.cli.internal.load.Load;
import io.waypost.harness.Browser;
import io.waypost.harness.Distribution;
import io.waypost.text.TextFiles;
import io.waypost.wire.Installation;
import java.io.PrintWriter;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.openqa.selenium.By;

/**
 * What an open console and a scrape every second cost a saturated hub. The browser runs on the same cores. The difference is less than the
 * noise of one round, so this takes many short pairs of rounds, in one JVM.
 */
record Watching(PrintWriter out, Distribution hub, Target target, int pairs, Duration duration) {
    static final String NAME = "watching";
    private static final double TARGET = 0.95;
    private static final Load LOAD = new Load(128, 1, 1);

    boolean measure() throws InterruptedException {
        String password = TextFiles.readSecret(new Installation(hub.etc()).administratorPassword());
        HttpRequest scrape = ToolJobs.request(hub, "metrics", "");
        List<Double> ratios = new ArrayList<>();
        try (Browser browser = new Browser();
                HttpClient http = HttpClient.newHttpClient()) {
            browser.logIn(hub.consoleUrl(), Installation.ADMINISTRATOR, password);
            Runnable scraper = () -> {
                if (!http.sendAsync(scrape, HttpResponse.BodyHandlers.ofString())
                        .join()
                        .body()
                        .contains("waypost_ready 1")) {
                    throw new IllegalStateException("The scrape has failed.");
                }
            };
            watched(browser, scraper);
            for (int pair = 0; pair < pairs; pair++) {
                ratios.add(
                        pair % 2 == 0
                                ? watched(browser, scraper) / unwatched(browser)
                                : 1 / unwatched(browser) * watched(browser, scraper));
            }
        }

        Collections.sort(ratios);
        double median = Scenario.median(ratios);
        out.printf(
                Locale.ROOT,
                "%nWith the console open and a scrape every second, the hub keeps %.3f of its rate (quartiles %.2f and %.2f, of %d pairs). The target is %.2f%s.%n",
                median,
                ratios.get(pairs / 4),
                ratios.get(pairs * 3 / 4),
                pairs,
                TARGET,
                median >= TARGET ? "" : ", missed");
        return median >= TARGET;
    }

    private double watched(Browser browser, Runnable scraper) throws InterruptedException {
        browser.driver.get(hub.consoleUrl());
        browser.driver.findElement(By.cssSelector(".badge.good"));
        try (ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor()) {
            Future<?> scrapes = timer.scheduleAtFixedRate(scraper, 0, 1, TimeUnit.SECONDS);
            double rate = rate();
            if (scrapes.isDone()) {
                throw new IllegalStateException(scrapes.exceptionNow());
            }
            return rate;
        }
    }

    private double unwatched(Browser browser) throws InterruptedException {
        browser.driver.get("about:blank");
        return rate();
    }

    private double rate() throws InterruptedException {
        return LOAD.deliveriesASecond(() -> target.topics("bench"), duration.dividedBy(2), duration);
    }
}
