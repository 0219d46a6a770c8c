package io.waypost.kafka.internal;

import io.waypost.WaypostException;
import io.waypost.dispatcher.StatusSource;
import io.waypost.dispatcher.config.Settings;
import io.waypost.queue.QueueProvider;
import io.waypost.time.Ticker;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.kafka.common.KafkaException;
import org.jspecify.annotations.Nullable;
import org.osgi.framework.BundleContext;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.ConfigurationPolicy;
import org.osgi.service.component.annotations.Deactivate;
import org.osgi.service.component.annotations.Modified;
import org.osgi.service.metatype.annotations.Designate;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Offers the provider while its settings let Kafka's clients be made, and makes it anew when they change. */
@Component(
        configurationPid = KafkaConfig.PID,
        configurationPolicy = ConfigurationPolicy.REQUIRE,
        immediate = true,
        service = StatusSource.class)
@Designate(ocd = KafkaConfig.class)
public final class KafkaComponent implements StatusSource, AutoCloseable {

    /** Puts a provider where the queues find it. */
    public interface Offer {

        /** Returns what takes it away again. */
        Runnable of(QueueProvider provider);
    }

    private static final Logger LOG = LoggerFactory.getLogger(KafkaComponent.class);
    private static final Duration PERIOD = Duration.ofSeconds(2);

    private final Settings<KafkaConfig> settings =
            new Settings<>(KafkaConfig.class, KafkaConfig.PID, Map.of("topicPrefix", TopicNames::checkPrefix));
    private final Ticker ticker = new Ticker("kafka", failure -> LOG.error("A timer failed.", failure));
    private final Offer offer;
    private @Nullable Supplier<Cluster> wanted;
    private Runnable withdrawal = () -> {};
    private volatile @Nullable KafkaQueues provider;
    private volatile String failure = "";

    @Activate
    public KafkaComponent(BundleContext context, Map<String, Object> properties) {
        this(provider -> context.registerService(QueueProvider.class, provider, null)::unregister, properties);
    }

    public KafkaComponent(Offer offer, Map<String, Object> properties) {
        this.offer = offer;
        configure(properties);
        // The brokers' names may not resolve yet.
        ticker.every(PERIOD, this::attach);
    }

    @Modified
    public synchronized void configure(Map<String, Object> properties) {
        KafkaConfig config = settings.apply(properties);
        Map<String, Object> saved = Map.copyOf(properties);
        wanted = () -> new Cluster(config, saved);
        attach();
    }

    /** Settings that make no clients leave the last provider in place. */
    private synchronized void attach() {
        if (wanted == null) {
            return;
        }
        try {
            KafkaQueues next = new KafkaQueues(wanted.get());
            detach();
            provider = next;
            withdrawal = offer.of(next);
            failure = "";
        } catch (KafkaException | WaypostException e) {
            String cause = WaypostException.describeRoot(e);
            // Kafka quotes the word that it cannot parse, which may be of the password.
            String sentence = "etc/%s.cfg: %s"
                    .formatted(
                            KafkaConfig.PID,
                            cause.contains("JAAS") || cause.startsWith("Value not specified")
                                    ? "sasl.jaas.config is missing or malformed. Put each value in double quotes, and end with a semicolon."
                                    : cause);
            if (!sentence.equals(failure)) {
                LOG.error("{}", sentence);
            }
            failure = sentence;
        }
    }

    private synchronized void detach() {
        wanted = null;
        withdrawal.run();
        withdrawal = () -> {};
        Optional.ofNullable(provider).ifPresent(KafkaQueues::close);
        provider = null;
    }

    @Deactivate
    @Override
    public void close() {
        ticker.close();
        detach();
    }

    @Override
    public String part() {
        return "kafka";
    }

    @Override
    public Map<String, Object> figures() {
        return Optional.ofNullable(provider).map(KafkaQueues::figures).orElse(Map.of());
    }

    @Override
    public List<String> problems() {
        return Stream.of(
                        settings.problems(),
                        failure.isEmpty() ? List.<String>of() : List.of(failure),
                        Optional.ofNullable(provider).map(KafkaQueues::problems).orElse(List.of()))
                .flatMap(List::stream)
                .toList();
    }
}
