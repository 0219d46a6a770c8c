package io.waypost.harness;

import java.io.File;
import java.time.Duration;
import java.util.Optional;
import java.util.stream.Stream;
import org.openqa.selenium.By;
import org.openqa.selenium.Keys;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;

/** Headless Chromium, which can reach nothing but this machine. */
public final class Browser implements AutoCloseable {
    public static final String ABSENT = "Put chromium and chromedriver on the PATH to drive the console's page.";

    public final ChromeDriver driver;

    public Browser() {
        ChromeOptions options = new ChromeOptions()
                .setBinary(find("chromium").orElseThrow(() -> new IllegalStateException(ABSENT)))
                .addArguments(
                        "--headless",
                        "--disable-gpu",
                        "--disable-quic",
                        "--disable-dev-shm-usage",
                        "--no-first-run",
                        "--no-proxy-server",
                        "--disable-background-networking",
                        "--disable-component-update",
                        "--disable-sync",
                        "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
                        "--window-size=1280,900");
        // Chromium does not start as root with its sandbox.
        if (System.getProperty("user.name").equals("root")) {
            options.addArguments("--no-sandbox");
        }
        driver = new ChromeDriver(
                new ChromeDriverService.Builder()
                        .usingDriverExecutable(find("chromedriver").orElseThrow())
                        .usingPort(Distribution.freePort())
                        .build(),
                options);
        driver.manage().timeouts().implicitlyWait(Duration.ofSeconds(30));
    }

    public static boolean isInstalled() {
        return find("chromium").isPresent() && find("chromedriver").isPresent();
    }

    private static Optional<File> find(String program) {
        return Stream.of(System.getenv().getOrDefault("PATH", "").split(File.pathSeparator))
                .map(folder -> new File(folder, program))
                .filter(File::canExecute)
                .findFirst();
    }

    /** Opens the console and logs in, by keyboard. It returns once the hub has answered. */
    public void logIn(String url, String user, String password) {
        driver.get(url);
        driver.findElement(By.name("user")).clear();
        driver.findElement(By.name("user")).sendKeys(user, Keys.TAB);
        driver.switchTo().activeElement().sendKeys(password, Keys.ENTER);
        driver.findElement(By.cssSelector("nav:not([hidden]), .login .error:not(:empty)"));
    }

    @Override
    public void close() {
        driver.quit();
    }
}
