package io.waypost.broker.internal;

import io.waypost.ErrorCode;
import io.waypost.WaypostException;
import io.waypost.broker.BodySerializer;
import io.waypost.broker.BodySerializerProvider;
import io.waypost.broker.Publication;
import io.waypost.broker.PublishInterceptor;
import io.waypost.broker.RequestAuthorizer;
import io.waypost.broker.SubscriptionListener;
import io.waypost.dispatcher.Request;
import io.waypost.dispatcher.Session;
import io.waypost.topic.TopicPattern;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The hooks that are registered at one moment. A request keeps to one such set from start to end.
 *
 * @param missing the required hooks that are not among them
 */
record Hooks(
        List<PublishInterceptor> interceptors,
        List<RequestAuthorizer> authorizers,
        List<BodySerializerProvider> providers,
        List<SubscriptionListener> listeners,
        List<String> missing) {

    private static final Logger LOG = LoggerFactory.getLogger(Hooks.class);

    static Hooks of(
            List<PublishInterceptor> interceptors,
            List<RequestAuthorizer> authorizers,
            List<BodySerializerProvider> providers,
            List<SubscriptionListener> listeners,
            List<String> required) {
        List<String> missing = new ArrayList<>(required);
        Stream.of(interceptors, authorizers, providers, listeners)
                .flatMap(List::stream)
                .forEach(hook -> missing.removeIf(hook.getClass().getName()::equals));
        return new Hooks(
                interceptors,
                List.copyOf(authorizers),
                List.copyOf(providers),
                List.copyOf(listeners),
                List.copyOf(missing));
    }

    List<String> problems() {
        return missing.stream()
                .map("The required hook %s is not running, so the broker lets nothing through."::formatted)
                .toList();
    }

    void checkComplete() {
        if (!missing.isEmpty()) {
            throw ErrorCode.UNAVAILABLE.because(problems().getFirst());
        }
    }

    boolean seePublications() {
        return !interceptors.isEmpty() || !authorizers.isEmpty() || !providers.isEmpty();
    }

    boolean seeSubscriptions() {
        return !authorizers.isEmpty() || !listeners.isEmpty();
    }

    void authorize(Request request, RequestAuthorizer.BrokerRequest asked) {
        Session client = request.session();
        for (RequestAuthorizer authorizer : authorizers) {
            Optional<String> refusal = request.callOut(
                    "A request authorizer",
                    () -> authorizer.authorize(client, asked).refusal());
            if (refusal.isPresent()) {
                WaypostException reason = ErrorCode.DENIED.because(refusal.get());
                client.disconnect(reason);
                throw reason;
            }
        }
    }

    void inspect(Request request, Publication publication) {
        for (PublishInterceptor interceptor : interceptors) {
            Optional<String> refusal = request.callOut(
                    "A publish interceptor",
                    () -> interceptor.inspect(publication).refusal());
            if (refusal.isPresent()) {
                throw ErrorCode.DENIED.because(refusal.get());
            }
        }
    }

    Optional<BodySerializer> serializerOf(Request request, Client client) {
        // Bodies cross between hubs in the form that they have in one.
        if (providers.isEmpty() || client.isHub) {
            return Optional.empty();
        }
        Client.Choice choice = client.choice;
        if (choice == null || !choice.providers().equals(providers)) {
            choice = new Client.Choice(
                    providers,
                    request.callOut(
                            "A serializer provider",
                            () -> providers.stream()
                                    .flatMap(provider -> provider.serializerFor(client.session).stream())
                                    .findFirst()));
            client.choice = choice;
        }
        return choice.serializer();
    }

    /** Tells each listener of each pattern. */
    void tell(List<TopicPattern> patterns, BiConsumer<SubscriptionListener, TopicPattern> event) {
        for (SubscriptionListener listener : listeners) {
            for (TopicPattern pattern : patterns) {
                try {
                    event.accept(listener, pattern);
                } catch (RuntimeException e) {
                    LOG.warn(
                            "The subscription listener {} failed.",
                            listener.getClass().getName(),
                            e);
                }
            }
        }
    }
}
