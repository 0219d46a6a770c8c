package io.waypost.cli.internal.demo;

import static io.waypost.filter.Filter.where;

import io.waypost.cli.Terminal;
import io.waypost.client.Delivery;
import io.waypost.client.Hub;
import io.waypost.client.Job;
import io.waypost.message.Message;
import io.waypost.queued.QueueSettings;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The demo's clients. Its queues are in memory, so they leave no messages behind. */
final class Plant implements AutoCloseable {
    private static final List<String> SENSORS = List.of("boiler", "pump", "chiller");
    private static final String TEMPERATURES = "demo/plant/+/temperature";
    private static final String INSPECTIONS = "demo/inspections";
    private static final String PRINTING = "demo/printing";
    private static final int HOT = 80;
    private static final Duration INSPECTION = Duration.ofMillis(900);
    private static final int INSPECTIONS_A_FAILURE = 12;

    private enum Way {
        TOPICS,
        FILTERS,
        PEERS,
        QUEUES,
        CALLS,
        MAILBOXES
    }

    /** What the workers call through a queue. */
    public interface Printer {
        void print(String report);
    }

    private final Terminal terminal;
    private final Deque<Hub> clients = new ArrayDeque<>();
    private final List<Hub> sensors = new ArrayList<>();
    private final Map<Way, Long> arrived = new ConcurrentHashMap<>();

    Plant(Terminal terminal) {
        this.terminal = terminal;
    }

    private Hub connect(String name) {
        clients.push(terminal.connect("demo/" + name, Message.EMPTY));
        return clients.getFirst();
    }

    private long count(Way way) {
        return arrived.merge(way, 1L, Long::sum);
    }

    /** Each starts before those that send to it, and so stops after them. */
    void start() {
        Hub supervisor = connect("supervisor");
        Stream.of(INSPECTIONS, PRINTING)
                .forEach(queue -> supervisor
                        .queue(queue)
                        .create(QueueSettings.DEFAULTS.inMemory().description("The demo's")));
        Hub printer = connect("printer");
        String mailbox = supervisor
                        .peers()
                        .list(printer.address().orElseThrow())
                        .getFirst()
                        .user() + "/demo";
        supervisor.mailbox(mailbox).reader().consume(mail -> count(Way.MAILBOXES));
        printer.queue(PRINTING).register("printer", Printer.class, report -> {
            count(Way.CALLS);
            printer.mailbox(mailbox).tell(Message.ofText(report)).join();
        });
        for (String name : List.of("worker-1", "worker-2")) {
            Hub worker = connect(name);
            Printer queued = worker.queue(PRINTING).proxy(Printer.class);
            worker.queue(INSPECTIONS).inFlight(1).consume(job -> inspect(job, queued));
        }
        for (String name : SENSORS) {
            sensors.add(connect(name));
            sensors.getLast().listen(letter -> letter.reply(Message.ofText("The %s is running.".formatted(name))));
        }
        Hub alarm = connect("alarm");
        alarm.subscribe(TEMPERATURES, where("celsius").greaterThan(HOT), reading -> raise(alarm, reading));
        connect("dashboard").subscribe(TEMPERATURES, reading -> count(Way.TOPICS));
    }

    private void raise(Hub alarm, Delivery reading) {
        count(Way.FILTERS);
        Message answer = alarm.peer(reading.sender().address())
                .request(Message.ofText("status"))
                .join();
        count(Way.PEERS);
        alarm.queue(INSPECTIONS).put(reading.message().withBody(answer.body())).join();
    }

    private void inspect(Job job, Printer printer) throws InterruptedException {
        Thread.sleep(INSPECTION);
        if (count(Way.QUEUES) % INSPECTIONS_A_FAILURE == INSPECTIONS_A_FAILURE / 2) {
            job.reject("The door is locked.");
        } else {
            printer.print("Inspected at %s degrees. %s"
                    .formatted(job.message().number("celsius"), job.message().text()));
        }
    }

    /** Each sensor swings at a pace of its own, and is hot at the top of its swing. It reports more often while it is warm. */
    void measure(long reading) {
        for (int i = 0; i < sensors.size(); i++) {
            double celsius = 61 + 20 * Math.cos(reading / (9.0 + 8 * i));
            if (celsius > 55 ? celsius <= HOT || reading % 2 == 0 : reading % 5 == 0) {
                sensors.get(i)
                        .publish(
                                TEMPERATURES.replace("+", SENSORS.get(i)),
                                Message.of("celsius", Math.round(celsius * 10) / 10.0));
            }
        }
    }

    /** How many messages have arrived by each way. */
    String tally() {
        return Stream.of(Way.values())
                .map(way -> way.name().toLowerCase(Locale.ROOT) + " " + arrived.getOrDefault(way, 0L))
                .collect(Collectors.joining("   "));
    }

    @Override
    public void close() {
        clients.forEach(Hub::close);
    }
}
