package io.waypost.console.internal;

import io.prometheus.metrics.expositionformats.ExpositionFormatWriter;
import io.prometheus.metrics.expositionformats.PrometheusTextFormatWriter;
import io.waypost.message.Message;
import io.waypost.queued.QueueNames;
import io.waypost.wire.Names;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The hub's status for Prometheus. A scraper gets the queues and links too if its user may list them. */
@SuppressWarnings("serial")
final class MetricsServlet extends Endpoint {
    private static final Logger LOG = LoggerFactory.getLogger(MetricsServlet.class);

    /** A hub whose queues are in trouble is when the rest matters most. */
    private static final Duration LONGEST_LIST = Duration.ofSeconds(2);

    private final Visitors visitors;
    private final ExpositionFormatWriter writer = PrometheusTextFormatWriter.create();

    MetricsServlet(Visitors visitors, Failures failures) {
        super(failures);
        this.visitors = visitors;
    }

    @Override
    void serve(Call call) throws IOException, InterruptedException {
        if (!call.route().startsWith("GET ")) {
            throw call.unknown();
        }
        Visitor visitor = visitors.of(call);
        Metrics metrics = new Metrics(visitor.ask(Names.STATUS, Message.EMPTY));
        if (metrics.has("queue")) {
            list(visitor, QueueNames.LIST, "queues").forEach(metrics::addQueue);
        }
        if (metrics.has("overlay")) {
            list(visitor, Names.HUB_LINKS, "links").forEach(metrics::addLink);
        }
        call.response.setContentType(writer.getContentType());
        writer.write(call.response.getOutputStream(), metrics.snapshots());
    }

    private static List<Message> list(Visitor visitor, String action, String attribute) throws InterruptedException {
        if (!visitor.mayCall(action)) {
            return List.of();
        }
        try {
            Message answer = visitor.hub
                    .action(action)
                    .request(Message.of("count", Metrics.MOST_NAMES))
                    .get(LONGEST_LIST.toSeconds(), TimeUnit.SECONDS);
            return answer.groups(attribute).stream().limit(Metrics.MOST_NAMES).toList();
        } catch (ExecutionException | TimeoutException e) {
            LOG.debug("A scrape goes without {}.", action, e);
            return List.of();
        }
    }
}
