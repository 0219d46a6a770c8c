package io.waypost.itests;

import static io.waypost.itests.Recorder.failureOf;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import io.waypost.client.Hub;
import io.waypost.client.MessageQueue;
import io.waypost.client.QueueConsumer;
import io.waypost.message.Message;
import io.waypost.queued.DeadLetter;
import io.waypost.queued.Entry;
import io.waypost.queued.QueueSettings;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class QueuedCallsTest {

    enum Quality {
        DRAFT,
        FINE
    }

    record Page(int number, List<String> lines, Quality quality) {}

    interface Progress {

        void done(Page page, double seconds);
    }

    interface Sink<T> {

        void accept(T thing);
    }

    interface Printer extends Sink<Page> {

        void wake();

        void print(String file);

        void print(int page);

        void print(long page);

        void print(String file, int copies);

        void print(Quality quality);

        void all(
                boolean flag,
                char letter,
                byte[] bytes,
                double number,
                Set<Quality> qualities,
                Map<String, List<Page>> pages,
                Object any);

        void report(String file, Progress progress);

        void ask(Consumer<String> answer);

        void draw(Shape shape);

        void load(Class<?> type);

        CompletableFuture<Void> later(String file);

        static void shutDown() {
            throw new AssertionError("No call may reach this.");
        }
    }

    record Draft(int number, List<String> lines, Quality quality) {}

    @JsonTypeInfo(use = JsonTypeInfo.Id.NAME)
    @JsonSubTypes(@JsonSubTypes.Type(Circle.class))
    sealed interface Shape {}

    record Circle(int radius) implements Shape {}

    interface Maintenance {

        void close();
    }

    interface Scale {

        int weigh();
    }

    @RegisterExtension
    final TestHub hub = TestHub.withQueues();

    private MessageQueue printing;
    private Printer printer;

    /** Writes down each call as its parameters' types and its arguments. */
    private static final class Spy implements InvocationHandler {

        final BlockingQueue<List<Object>> calls = new LinkedBlockingQueue<>();
        Consumer<Object[]> behaviour = arguments -> {};

        Printer printer() {
            return (Printer) Proxy.newProxyInstance(
                    Printer.class.getClassLoader(), new Class<?>[] {Printer.class, Maintenance.class}, this);
        }

        @Override
        public Object invoke(Object self, Method method, Object[] arguments) {
            List<Object> call = new ArrayList<>(List.of(method.getName()));
            call.addAll(Arrays.asList(arguments == null ? new Object[0] : arguments));
            behaviour.accept(arguments);
            calls.add(call);
            return null;
        }

        List<Object> next() throws InterruptedException {
            return calls.poll(Recorder.PATIENCE.toSeconds(), TimeUnit.SECONDS);
        }
    }

    @BeforeEach
    void connect() {
        printing = hub.connectAs("ann", "producer", "application").queue("printing");
        printing.create(QueueSettings.DEFAULTS.backOff(Duration.ofMillis(50)).maxAttempts(2));
        printer = printing.proxy(Printer.class);
    }

    private Spy register(Hub client, String name) {
        Spy spy = new Spy();
        client.queue("printing").register(name, Printer.class, spy.printer());
        return spy;
    }

    @Test
    void eachConsumerLocalOrRemoteGetsEveryCallInOrderAsItsDeclaredTypes() throws InterruptedException {
        List<Spy> spies = List.of(
                register(hub.connect("remote"), "remote"), register(hub.connectBundle("com.example.printer"), "local"));
        Page page = new Page(1, List.of("é", "\""), Quality.FINE);

        printer.wake();
        printer.print((String) null);
        printer.print(7);
        printer.print(7L);
        printer.print("a.pdf", 2);
        printer.print(Quality.DRAFT);
        printer.accept(page);
        printer.all(true, 'x', new byte[] {1, -2}, Double.NaN, Set.of(Quality.FINE), Map.of("k", List.of(page)), page);
        printer.draw(new Circle(2));
        printer.later("b.pdf").join();

        for (Spy spy : spies) {
            assertThat(spy.next()).containsExactly("wake");
            assertThat(spy.next()).containsExactly("print", null);
            assertThat(spy.next()).containsExactly("print", 7);
            assertThat(spy.next()).containsExactly("print", 7L);
            assertThat(spy.next()).containsExactly("print", "a.pdf", 2);
            assertThat(spy.next()).containsExactly("print", Quality.DRAFT);
            assertThat(spy.next()).containsExactly("accept", page);
            assertThat(spy.next())
                    .containsExactly(
                            "all",
                            true,
                            'x',
                            new byte[] {1, -2},
                            Double.NaN,
                            Set.of(Quality.FINE),
                            Map.of("k", List.of(page)),
                            Map.of("number", 1, "lines", page.lines(), "quality", "FINE"));
            assertThat(spy.next()).containsExactly("draw", new Circle(2));
            assertThat(spy.next()).containsExactly("later", "b.pdf");
        }
    }

    @Test
    void invokeFindsTheOverloadThatItsArgumentsFit() throws InterruptedException {
        Spy spy = register(hub.connect("consumer"), "one");

        printing.invoke("wake");
        printing.invoke("print", 7);
        printing.invoke("print", 7L);
        printing.invoke("print", "FINE");
        printing.invoke("print", Quality.FINE);
        printing.invoke("print", "a.pdf", (short) 2);
        printing.invoke("accept", Map.of("number", 3, "lines", List.of(), "quality", "DRAFT"));

        assertThat(spy.next()).containsExactly("wake");
        assertThat(spy.next()).containsExactly("print", 7);
        assertThat(spy.next()).containsExactly("print", 7L);
        assertThat(spy.next()).containsExactly("print", "FINE");
        assertThat(spy.next()).containsExactly("print", Quality.FINE);
        assertThat(spy.next()).containsExactly("print", "a.pdf", 2);
        assertThat(spy.next()).containsExactly("accept", new Page(3, List.of(), Quality.DRAFT));
    }

    @Test
    void onlyTheRegisteredInterfaceCanBeCalledAndWhatDoesNotFitIsADeadLetter() throws InterruptedException {
        Spy spy = register(hub.connect("consumer"), "one");

        Stream.of("close", "shutDown", "toString", "wait").forEach(printing::invoke);
        printing.invoke("print", "a.pdf", "two");
        printing.invoke("print", (short) 1);
        printing.invoke("accept", new Draft(1, List.of(), Quality.FINE));
        printer.load(Runtime.class);
        printing.put(Message.ofText("no call")).join();
        printer.wake();

        assertThat(spy.next()).containsExactly("wake");
        assertThat(printing.deadLetters()
                        .browse()
                        .map(entry -> entry.deadLetter().reason()))
                .zipSatisfy(
                        List.of(
                                "no method \"close\"",
                                "no method \"shutDown\"",
                                "no method \"toString\"",
                                "no method \"wait\"",
                                "do not fit",
                                "Call through a typed proxy",
                                "Draft",
                                "a class cannot be an argument",
                                "not a call"),
                        (reason, part) -> assertThat(reason).contains(part));
    }

    @Test
    void aMethodThatReturnsAResultCannotBeProxied() {
        assertThat(failureOf(() -> printing.proxy(Scale.class))).hasMessageContaining("weigh() returns a result");
        assertThat(failureOf(() -> printing.proxy(String.class))).hasMessageContaining("is not an interface");
    }

    @Test
    void eachConsumerAnswersThroughACallbackAlsoAfterTheHubHasRestarted() {
        printing.create(QueueSettings.DEFAULTS, "one", "two");
        List<String> answers = new CopyOnWriteArrayList<>();
        printer.report("a.pdf", (page, seconds) -> answers.add(page.quality() + " " + seconds));
        printer.ask(answers::add);
        printing.invoke("ask", (Consumer<String>) text -> answers.add("invoked " + text));

        hub.restart();
        for (String name : List.of("one", "two")) {
            Spy spy = new Spy();
            spy.behaviour = arguments -> answer(arguments[arguments.length - 1], name);
            hub.connect(name).queue("printing").register(name, Printer.class, spy.printer());
        }

        await().untilAsserted(() -> assertThat(answers)
                .containsExactlyInAnyOrder("FINE 1.5", "FINE 1.5", "one", "two", "invoked one", "invoked two"));
    }

    @SuppressWarnings("unchecked")
    private static void answer(Object callback, String name) {
        if (callback instanceof Progress progress) {
            progress.done(new Page(1, List.of(), Quality.FINE), 1.5);
        } else {
            ((Consumer<String>) callback).accept(name);
        }
    }

    @Test
    void aSlowConsumerHoldsUpNoOtherAndAThrowingOneIsRetriedAndThenGoesOn() throws InterruptedException {
        Hub client = hub.connect("consumers");
        Semaphore gate = new Semaphore(0);
        Spy slow = register(client, "slow");
        slow.behaviour = arguments -> gate.acquireUninterruptibly();
        Spy throwing = register(client, "throwing");
        List<Object> tried = new CopyOnWriteArrayList<>();
        throwing.behaviour = arguments -> {
            tried.add(arguments[0]);
            if (arguments[0].equals("jam")) {
                throw new IllegalStateException("paper jam");
            }
        };

        Stream.of("a", "jam", "b").forEach(printer::print);

        assertThat(List.of(throwing.next(), throwing.next()))
                .containsExactly(List.of("print", "a"), List.of("print", "b"));
        assertThat(tried).containsExactly("a", "jam", "jam", "b");
        assertThat(printing.deadLetters().browse().map(Entry::deadLetter))
                .containsExactly(new DeadLetter("throwing", "java.lang.IllegalStateException: paper jam", 2));
        assertThat(slow.calls).isEmpty();
        gate.release(3);
        await().until(() -> printing.size() == 0);
    }

    @Test
    void aConsumersGroupOutlastsItsConnectionAndGoesWhenItIsRemoved() throws InterruptedException {
        Spy steady = register(hub.connect("steady"), "steady");
        Hub away = hub.connect("away");
        register(away, "away");
        away.close();
        printer.print("while away");
        steady.next();

        Spy back = new Spy();
        QueueConsumer registration = printing.register("away", Printer.class, back.printer());
        assertThat(back.next()).containsExactly("print", "while away");
        assertThat(failureOf(registration::remove)).hasMessageContaining("Another user has made the group");
        hub.connect("owner")
                .queue("printing")
                .register("away", Printer.class, back.printer())
                .remove();
        printer.print("after");

        assertThat(steady.next()).containsExactly("print", "after");
        await().until(() -> printing.size() == 0);
        assertThat(back.calls).isEmpty();
    }
}
