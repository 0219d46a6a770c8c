package io.waypost.itests.karaf;

import java.nio.file.Path;
import org.junit.AssumptionViolatedException;
import org.junit.runner.notification.Failure;
import org.junit.runner.notification.RunNotifier;
import org.junit.runners.model.InitializationError;
import org.ops4j.pax.exam.junit.PaxExam;

/** Runs a test in Karaf as Apache ships it, which needs Java 21, and skips the test where there is none. */
public final class StockKaraf extends PaxExam {

    static final String JAVA_VARIABLE = "JAVA_21_HOME";
    static final String NO_JAVA = "Stock Karaf needs Java 21. Point " + JAVA_VARIABLE + " at one to run this test.";

    public StockKaraf(Class<?> test) throws InitializationError {
        super(test);
    }

    static Path archive() {
        return Path.of("target/apache-karaf.tar.gz").toAbsolutePath();
    }

    static String javaHome() {
        return System.getenv().getOrDefault(JAVA_VARIABLE, "");
    }

    @Override
    public void run(RunNotifier notifier) {
        if (javaHome().isEmpty()) {
            getDescription().getChildren().forEach(test -> {
                notifier.fireTestStarted(test);
                notifier.fireTestAssumptionFailed(new Failure(test, new AssumptionViolatedException(NO_JAVA)));
                notifier.fireTestFinished(test);
            });
            return;
        }
        // Pax Exam has no option for this. Each test class has a JVM of its own.
        System.setProperty("java.home", javaHome());
        super.run(notifier);
    }
}
