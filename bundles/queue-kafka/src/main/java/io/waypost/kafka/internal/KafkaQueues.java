package io.waypost.kafka.internal;

import io.waypost.ErrorCode;
import io.waypost.WaypostException;
import io.waypost.queue.Borrower;
import io.waypost.queue.Caller;
import io.waypost.queue.Loan;
import io.waypost.queue.Name;
import io.waypost.queue.QueueProvider;
import io.waypost.queued.DeadLetter;
import io.waypost.queued.Entry;
import io.waypost.queued.QueueSettings;
import io.waypost.time.Ticker;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.errors.InterruptException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The provider, for one set of settings. */
final class KafkaQueues implements QueueProvider, AutoCloseable {

    private static final Logger LOG = LoggerFactory.getLogger(KafkaQueues.class);
    private static final Duration CHECKS = Duration.ofSeconds(1);
    private static final Duration TRIMS = Duration.ofSeconds(10);

    private final Cluster cluster;
    private final Admin admin;
    private final Producer<byte[], byte[]> producer;
    private final Register register;
    private final Catalog catalog;
    private final Outbox outbox;
    private final Loans loans;
    private final Ticker watch = new Ticker("kafka-watch", failure -> LOG.error("A timer failed.", failure));
    private final Ticker trimmer =
            new Ticker("kafka-trimmer", failure -> LOG.debug("Could not delete settled records.", failure));

    /** Why the last look at the cluster failed. Requests are then refused at once, and wait for no time-out. */
    private volatile @Nullable WaypostException outage;

    KafkaQueues(Cluster cluster) {
        this.cluster = cluster;
        producer = cluster.newProducer();
        try {
            admin = cluster.newAdmin();
        } catch (KafkaException e) {
            producer.close(Duration.ZERO);
            throw e;
        }
        Topics topics = new Topics(cluster, admin);
        register = new Register(cluster, topics, producer);
        Accepted accepted = new Accepted();
        catalog = new Catalog(cluster, register, topics, new Groups(cluster.names, admin, topics, accepted));
        outbox = new Outbox(cluster, producer, catalog, this::checkReachable);
        loans = new Loans(cluster, register::known, outbox, accepted);
        register.start(name -> {
            catalog.doubt(name);
            loans.review(name);
        });
        watch.every(CHECKS, this::look);
        trimmer.every(TRIMS, () -> loans.used().forEach(catalog::trim));
    }

    private void look() {
        WaypostException before = outage;
        try {
            register.catchUp();
            outage = null;
            if (before != null) {
                LOG.info("Kafka answers again.");
            }
        } catch (KafkaException e) {
            WaypostException reason = Cluster.explain(e);
            outage = reason;
            if (before == null && !(e instanceof InterruptException)) {
                LOG.error("{}", reason.getMessage());
            }
        }
    }

    private void checkReachable() {
        WaypostException reason = outage;
        if (reason != null) {
            throw ErrorCode.UNAVAILABLE.because(reason.getMessage());
        }
    }

    private <T> T ask(Supplier<T> request) {
        checkReachable();
        try {
            return request.get();
        } catch (KafkaException e) {
            throw Cluster.explain(e);
        }
    }

    private Catalog.Standing standingOf(Declared queue) {
        loans.awaitSent(queue.name());
        return catalog.standingOf(queue);
    }

    @Override
    public String title() {
        return "Kafka";
    }

    @Override
    public void put(Name name, Caller caller, List<Entry> entries, Outcome outcome) {
        outbox.put(name, caller, entries, "", outcome);
    }

    @Override
    public boolean create(Name name, Caller caller, QueueSettings settings, List<String> groups) {
        return ask(() -> {
            boolean isNew = catalog.open(name, caller, settings);
            catalog.change(name, settings);
            loans.awaitSent(name);
            groups.forEach(group -> catalog.openGroup(name, group, caller.user(), Declared.Reading.UNDECIDED));
            return isNew;
        });
    }

    @Override
    public long open(Name name, Caller caller, String group, boolean ordered) {
        Declared.Reading reading = ordered ? Declared.Reading.ORDERED : Declared.Reading.SHARED;
        return ask(() -> {
            if (!catalog.isOpen(name)) {
                catalog.open(name, caller, QueueSettings.DEFAULTS);
            }
            if (!Catalog.has(catalog.require(name), group, reading)) {
                loans.awaitSent(name);
                catalog.openGroup(name, group, caller.user(), reading);
            }
            return standingOf(catalog.require(name)).of(name, group).depth();
        });
    }

    @Override
    public Loan lend(Name name, String group, boolean ordered, Borrower borrower) {
        return loans.lend(name, group, ordered, borrower);
    }

    @Override
    public Optional<Overview> describe(Name name) {
        return ask(() -> catalog.find(name).map(queue -> overviewOf(queue, Optional.of(standingOf(queue)))));
    }

    /** While Kafka is away it lists what this hub knows, so that the hub's other queues can still be listed. */
    @Override
    public List<Overview> list(boolean mailboxes) {
        Supplier<Stream<Declared>> known =
                () -> register.known().stream().filter(queue -> queue.name().isMailbox() == mailboxes);
        try {
            return ask(() -> {
                register.catchUp();
                return known.get()
                        .map(queue -> overviewOf(queue, Optional.of(standingOf(queue))))
                        .toList();
            });
        } catch (WaypostException e) {
            LOG.debug("Could not measure the queues.", e);
            return known.get().map(queue -> overviewOf(queue, Optional.empty())).toList();
        }
    }

    private static Overview overviewOf(Declared queue, Optional<Catalog.Standing> standing) {
        Function<String, OptionalLong> depth = group -> standing.stream()
                .mapToLong(known -> known.of(queue.name(), group).depth())
                .findAny();
        return new Overview(
                queue.name(),
                queue.creator(),
                queue.settings(),
                depth.apply(""),
                queue.groups().entrySet().stream()
                        .map(group -> new GroupOverview(
                                group.getKey(), group.getValue().creator(), depth.apply(group.getKey())))
                        .toList());
    }

    @Override
    public Sheet browse(Name name, String group, long from, long before, long most) {
        return ask(() -> read(catalog.require(name), group, from, before, most));
    }

    private Sheet read(Declared queue, String group, long from, long before, long most) {
        Catalog.Standing standing = standingOf(queue);
        return Reader.read(
                cluster,
                queue.name(),
                group,
                Math.max(from, standing.of(queue.name(), group).start()),
                Math.min(before, standing.extent().end()),
                most);
    }

    /** A hub that dies between the two steps leaves messages in both queues. */
    @Override
    public Sheet replay(Name name, long before, long most) {
        return ask(() -> {
            Declared source = catalog.require(name);
            Declared dead = register.known(name.deadLetters());
            if (dead == null) {
                return new Sheet(List.of(), 0, 0);
            }
            Sheet letters = read(Catalog.checkOwned(dead), "", 0, before, most);
            List<CompletableFuture<Boolean>> puts = letters.entries().stream()
                    .map(letter -> outbox.put(
                            name,
                            Caller.trusted(source.creator()),
                            letter.as(null),
                            Optional.ofNullable(letter.deadLetter())
                                    .map(DeadLetter::group)
                                    .filter(source.groups()::containsKey)
                                    .orElse("")))
                    .toList();
            puts.forEach(CompletableFuture::join);
            catalog.deleteBefore(dead, letters.next());
            loans.recall(dead.name());
            return letters;
        });
    }

    @Override
    public void deleteGroup(Name name, String group) {
        ask(() -> {
            loans.awaitSent(name);
            catalog.trim(name);
            catalog.deleteGroup(catalog.require(name), group);
            catalog.trim(name);
            return true;
        });
    }

    @Override
    public long purge(Name name) {
        return ask(() -> {
            Declared queue = catalog.require(name);
            Catalog.Standing standing = standingOf(queue);
            catalog.deleteBefore(queue, standing.extent().end());
            loans.recall(name);
            return standing.whole().depth();
        });
    }

    @Override
    public long delete(Name name) {
        return ask(() -> {
            Declared queue = catalog.require(name);
            long depth = standingOf(queue).whole().depth();
            catalog.delete(queue);
            return depth;
        });
    }

    Map<String, Object> figures() {
        return Map.of("kafkaQueues", register.known().size(), "kafkaReaders", cluster.readerCount());
    }

    List<String> problems() {
        WaypostException reason = outage;
        return reason == null ? loans.problems() : List.of(reason.getMessage());
    }

    @Override
    public void close() {
        watch.close();
        trimmer.close();
        loans.close();
        outbox.close();
        producer.close(KafkaLoan.LONGEST_CLOSE);
        register.close();
        admin.close(Duration.ZERO);
    }
}
