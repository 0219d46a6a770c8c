package io.waypost.itests;

import static io.waypost.itests.Recorder.failureOf;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.waypost.client.Hub;
import io.waypost.client.MessageQueue;
import io.waypost.filter.Filter;
import io.waypost.harness.Browser;
import io.waypost.message.Message;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.openqa.selenium.By;
import org.openqa.selenium.Dimension;
import org.openqa.selenium.Keys;
import org.openqa.selenium.OutputType;
import org.openqa.selenium.WebElement;
import org.openqa.selenium.logging.LogEntry;

/** The page in Chromium. It leaves a picture of each view in {@code target/screenshots}. */
class ConsolePageTest {
    private static final String MARKUP = "<img src=x onerror=alert(1)><b id=injected>";
    private static final List<String> VIEWS =
            List.of("Overview", "Clients", "Losses", "Subscriptions", "Queues", "Overlay", "Tail", "Trace");
    private static Browser browser;

    @RegisterExtension
    final Sites sites = new Sites();

    private TestHub hub;
    private Web web;

    @BeforeAll
    static void openBrowser() {
        assumeTrue(Browser.isInstalled(), Browser.ABSENT);
        browser = new Browser();
    }

    @AfterAll
    static void closeBrowser() {
        Optional.ofNullable(browser).ifPresent(Browser::close);
    }

    @BeforeEach
    void start() throws Exception {
        hub = sites.startWithQueues("hq");
        web = new Web(hub);
        hub.addUser("root", "admin");
        browser.driver.manage().window().setSize(new Dimension(1280, 900));
    }

    /** A script that failed, or that the page's policy stopped, is in the log. So is each refused request. */
    @AfterEach
    void hasRunWithoutAFault() {
        browser.driver.get("about:blank");
        assertThat(browser.driver.manage().logs().get("browser").getAll())
                .extracting(LogEntry::getMessage)
                .allMatch(line -> line.contains("Failed to load resource") && line.contains("/api/"));
    }

    private void logIn(String user) {
        browser.logIn(web.url(), user, TestHub.PASSWORD);
    }

    private WebElement find(String selector) {
        return browser.driver.findElement(By.cssSelector(selector));
    }

    private void shows(String... texts) {
        await().untilAsserted(() -> assertThat(find("body").getText()).contains(texts));
    }

    private void open(String view, String... texts) {
        browser.driver.findElement(By.linkText(view)).sendKeys(Keys.ENTER);
        await().until(() -> browser.driver.getTitle().startsWith(view));
        Stream.of(texts).forEach(this::shows);
    }

    private void type(String field, CharSequence... keys) {
        find("[name=" + field + "]").clear();
        find("[name=" + field + "]").sendKeys(keys);
    }

    private void picture(String name) throws IOException {
        assertThat(browser.driver.executeScript("return document.querySelectorAll('#injected, main img').length"))
                .isEqualTo(0L);
        assertThat(browser.driver.executeScript("return document.documentElement.scrollWidth <= innerWidth"))
                .as("%s fits", name)
                .isEqualTo(true);
        Files.write(
                Files.createDirectories(Path.of("target/screenshots")).resolve(name + ".png"),
                browser.driver.getScreenshotAs(OutputType.BYTES));
    }

    @Test
    void anEmptyHubSaysWhatToDoInEveryView() throws IOException {
        logIn("root");

        List<String> advice = List.of(
                "bin/waypost demo",
                "console",
                "trace it",
                "bin/waypost sub",
                "bin/waypost put",
                "waypost:hub-connect",
                "Choose the topics",
                "Describe a publication");
        for (int i = 0; i < VIEWS.size(); i++) {
            open(VIEWS.get(i), advice.get(i));
            picture("empty-" + VIEWS.get(i));
        }
    }

    @Test
    void logsInAndOutAndShowsWhatTheRulesRefuse() throws IOException {
        hub.addUser("lamp", "device");
        browser.logIn(web.url(), "lamp", "wrong");
        shows("The user or password is wrong.");
        picture("login");

        type("password", TestHub.PASSWORD, Keys.ENTER);
        shows("User \"lamp\" may not call \"status\"");
        browser.driver.navigate().refresh();
        open("Clients", "may not call \"client-list\"");
        find("#logout").sendKeys(Keys.ENTER);
        await().until(() -> hub.status().integer("clients") == 0);

        logIn("root");
        hub.auth.accounts().setPassword("root", "another one");
        shows("The password of user \"root\" has changed.");
    }

    private Hub populate() throws IOException {
        TestHub north = sites.start("north");
        TestHub south = sites.start("south");
        Sites.link(hub, north);
        Sites.link(north, south, "cost", 2);
        Sites.link(hub, south, "cost", 10);
        south.connect("siren").subscribe("alarms/#", Filter.parse("level >= 3"), delivery -> {});
        Sites.awaitWants(hub, south, 1);

        Hub hostile = hub.connect(MARKUP);
        hostile.subscribe("alarms/+", Filter.parse("note = '" + MARKUP + "'"), delivery -> {});
        hostile.queue(MARKUP).bind("alarms/#");
        hostile.mailbox("root/" + MARKUP).tell(Message.EMPTY).join();
        failureOf(() -> hostile.peer(MARKUP + "\u202e").request(Message.EMPTY).join());
        return hostile;
    }

    private void walkThroughEveryView(String screen) throws IOException {
        Hub hostile = populate();
        Message alarm = Message.of("level", 3, "note", MARKUP).withBody((MARKUP + "\u202e").getBytes(UTF_8));
        logIn("root");
        await().pollInterval(Duration.ofMillis(200))
                .until(() -> hostile.publishConfirmed("alarms/fire", alarm).join() > 0
                        && find(".plot .legend").getText().matches("In [1-9].*Out [1-9].*"));
        picture(screen + "-Overview");
        for (String view : List.of("Clients", "Losses", "Subscriptions")) {
            open(view, MARKUP);
            picture(screen + "-" + view);
        }

        open("Queues", "root/" + MARKUP, "keeps alarms/#");
        find("[aria-label^=Browse]").sendKeys(Keys.ENTER);
        shows("Messages in " + MARKUP, MARKUP + "\\u202e");
        picture(screen + "-Queues");

        open("Overlay", "cost 2", "cost 10");
        await().until(() -> hostile.publishConfirmed("alarms/fire", alarm).join() > 0
                && find(".drawing").getText().matches("(?s).*out [1-9].*"));
        picture(screen + "-Overlay");

        open("Tail");
        type("where", "level >= 3", Keys.ENTER);
        shows("Listening");
        hostile.publish("quiet/one", Message.of("level", 1));
        hostile.publish("loud/" + MARKUP, alarm);
        shows("loud/" + MARKUP, "Listening: 1 message.");
        picture(screen + "-Tail");

        open("Trace");
        await().until(() -> hub.broker.interests().size() == 1);
        type("topic", "alarms/fire", Keys.TAB, "{\"level\": 2}", Keys.ENTER);
        shows(
                "1 receiver would get it.",
                "It fails level >= 3: level is 2.",
                "note is missing",
                "Nothing there wants it.");
        picture(screen + "-Trace");
    }

    @Test
    void everyViewShowsMarkupAsText() throws IOException {
        walkThroughEveryView("wide");
    }

    @Test
    void everyViewFitsANarrowScreen() throws IOException {
        browser.driver.manage().window().setSize(new Dimension(400, 1100));
        walkThroughEveryView("narrow");
    }

    @Test
    void aQueueIsPausedAndReplayedByKeyboardAndTheFocusOutlastsARefresh() {
        MessageQueue jobs = hub.connect("worker").queue("jobs");
        Jobs.put(jobs, "poison");
        Jobs.take(jobs).reject("It is bad.");
        logIn("root");
        open("Queues", "dead letters");

        find("[name=search]").sendKeys(Keys.TAB);
        browser.driver.switchTo().activeElement().sendKeys(Keys.TAB);
        browser.driver.switchTo().activeElement().sendKeys(Keys.ENTER);
        shows("jobs is paused.", "Resume");
        assertThat(Jobs.describe(hub.connect("checker"), "jobs").bool("paused")).isTrue();
        Jobs.put(hub.connect("writer").queue("an earlier name"), "1");
        shows("an earlier name");
        browser.driver.switchTo().activeElement().sendKeys(Keys.ENTER);
        shows("jobs is delivering again.");

        find("[aria-label='Browse jobs/dead']").sendKeys(Keys.ENTER);
        shows("Dead at attempt 1: It is bad.");
        find("[aria-label='Replay jobs/dead']").sendKeys(Keys.ENTER);
        browser.driver.switchTo().alert().accept();
        shows("Replayed 1 message to jobs.");
        assertThat(Jobs.take(jobs).message().text()).isEqualTo("poison");
    }

    @Test
    void aBadFilterIsExplainedBesideItsBox() {
        logIn("root");
        open("Tail");

        type("where", "celsius >", Keys.ENTER);

        await().untilAsserted(() -> assertThat(find("form .error").getText())
                .isEqualTo(failureOf(() -> Filter.parse("celsius >")).getMessage()));
    }
}
