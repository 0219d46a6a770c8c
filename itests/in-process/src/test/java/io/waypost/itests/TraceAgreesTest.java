package io.waypost.itests;

import static io.waypost.itests.Sites.link;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.waypost.client.Hub;
import io.waypost.client.MessageQueue;
import io.waypost.client.Subscription;
import io.waypost.client.Waypost;
import io.waypost.filter.Filter;
import io.waypost.message.Message;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Random;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** In random overlays with random rules, subscriptions and bindings, a trace names exactly those who then get the message. */
class TraceAgreesTest {
    private static final int MESSAGES = 60;
    private static final List<String> PATTERNS = List.of("#", "a/#", "b/#", "+/x", "a/+", "a/x", "b/y", "+/+/z", "c");
    private static final List<String> TOPICS = List.of("a/x", "a/y", "b/x", "b/y", "a/x/z", "c", "a");
    private static final List<String> FILTERS = List.of(
            "", "", "n > 4", "n < 3 or kind = 'hot'", "kind = 'cold' and n != 5", "body.level >= 2", "not n = 1");
    private static final List<String> USERS = List.of("ann", "bob", "cyd");

    @RegisterExtension
    final Sites sites = new Sites();

    private final List<TestHub> hubs = new ArrayList<>();
    private final Map<TestHub, Hub> operators = new HashMap<>();
    private final Map<String, MessageQueue> queues = new HashMap<>();
    private final List<Hub> subscribers = new ArrayList<>();
    private final Queue<String> delivered = new ConcurrentLinkedQueue<>();
    private Random random;

    private <T> T oneOf(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }

    private Filter filter() {
        String text = oneOf(FILTERS);
        return text.isEmpty() ? Filter.everything() : Filter.parse(text);
    }

    private void addHub(String name) throws IOException {
        TestHub hub = sites.startWithQueues(name);
        USERS.forEach(user -> hub.addUser(user, "application", user));
        for (TestHub other : hubs) {
            if (other.equals(hubs.getLast()) || random.nextBoolean()) {
                link(hub, other, "cost", 1 + random.nextInt(1000));
            }
        }
        hubs.add(hub);
        operators.put(hub, hub.connect("operator"));

        for (String user : USERS) {
            Hub client = hub.connectAs(user);
            for (int i = 0; i < 2; i++) {
                Hub subscriber = hub.connect(Waypost.client(user + "/" + i).login(user, TestHub.PASSWORD));
                String who = name + " " + user + "/" + i;
                Subscription subscription = subscriber.subscribe(
                        oneOf(PATTERNS),
                        filter(),
                        delivery -> delivered.add(delivery.message().integer("id") + " " + who));
                if (random.nextInt(8) == 0) {
                    subscription.suspend();
                }
                subscribers.add(subscriber);
            }
            client.queue("kept/" + user).bind(oneOf(PATTERNS), filter());
            queues.put(name + " kept/" + user, operators.get(hub).queue("kept/" + user));
        }
    }

    private void addRules(TestHub hub) {
        for (String role : List.of(oneOf(USERS), oneOf(USERS), "hub")) {
            hub.addRule("deny %s %s %s"
                    .formatted(
                            role, oneOf(List.of("publish", "subscribe")), oneOf(PATTERNS.subList(1, PATTERNS.size()))));
        }
    }

    /** A hub's wants are told in order, and a stream keeps order, so one message from each to each shows that all before it has come. */
    private void awaitCalm(String topic) {
        operators.values().forEach(operator -> operator.queue(topic).bind(topic));
        await().until(() -> {
            operators
                    .values()
                    .forEach(operator -> operator.publishConfirmed(topic, Message.of("id", -1))
                            .join());
            return operators.values().stream()
                    .allMatch(operator -> operator.queue(topic)
                                    .browse()
                                    .map(entry -> entry.stamp().sender().hub())
                                    .distinct()
                                    .count()
                            == hubs.size());
        });
    }

    private List<String> traceAndPublish(int id, Map<String, Hub> publishers) {
        TestHub origin = oneOf(hubs);
        String user = oneOf(USERS);
        String topic = oneOf(TOPICS);
        Map<String, Object> attributes =
                Map.of("id", id, "n", random.nextInt(8), "kind", oneOf(List.of("hot", "cold")));
        byte[] body = "{\"level\": %d}".formatted(random.nextInt(4)).getBytes(UTF_8);
        Message trace = operators
                .get(origin)
                .action("trace")
                .request(Message.of(Map.of("user", user, "topic", topic, "attributes", attributes))
                        .withBody(body))
                .join();

        Hub publisher = publishers.computeIfAbsent(origin.name() + user, none -> origin.connectAs(user));
        boolean accepted = publisher
                .publishConfirmed(topic, Message.of(attributes).withBody(body))
                .handle((count, failure) -> failure == null)
                .join();
        assertThat(trace.bool("allowed")).as(trace::toString).isEqualTo(accepted);
        return trace.groups("hubs").stream()
                .flatMap(hub -> hub.groups("findings").stream()
                        .filter(finding -> finding.string("gets").equals("yes"))
                        .map(finding -> id + " " + hub.string("hub") + " " + finding.string("name")))
                .toList();
    }

    private List<String> received() {
        Stream<String> kept = queues.entrySet().stream()
                .flatMap(queue ->
                        queue.getValue().browse().map(entry -> entry.message().integer("id") + " " + queue.getKey()));
        return Stream.concat(delivered.stream(), kept)
                .filter(line -> !line.startsWith("-"))
                .toList();
    }

    @ParameterizedTest
    @ValueSource(longs = {1, 2, 3, 4})
    void theVerdictIsWhatIsDelivered(long seed) throws IOException {
        random = new Random(seed);
        for (String name : List.of("h1", "h2", "h3", "h4")) {
            addHub(name);
        }
        hubs.forEach(this::addRules);

        awaitCalm("calm/before/a/b");

        Map<String, Hub> publishers = new HashMap<>();
        List<String> foretold = IntStream.range(0, MESSAGES)
                .boxed()
                .flatMap(id -> traceAndPublish(id, publishers).stream())
                .toList();
        awaitCalm("calm/after/a/b");
        subscribers.forEach(Hub::flush);

        assertThat(foretold).hasSizeBetween(MESSAGES, MESSAGES * (subscribers.size() + queues.size()) / 2);
        await().untilAsserted(() -> assertThat(received()).containsExactlyInAnyOrderElementsOf(foretold));
    }
}
