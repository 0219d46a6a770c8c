package io.waypost.overlay.internal;

import io.waypost.ErrorCode;
import io.waypost.WaypostException;
import io.waypost.dispatcher.ActionCall;
import io.waypost.dispatcher.Session;
import io.waypost.message.Message;
import io.waypost.overlay.internal.mesh.Mesh;
import io.waypost.overlay.internal.mesh.Neighbour;
import io.waypost.peer.LinkCosts;
import io.waypost.peer.Located;
import io.waypost.text.Printable;
import io.waypost.text.TextFiles;
import io.waypost.wire.Installation;
import io.waypost.wire.Names;
import java.time.Duration;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The actions that make, remove and show links. Any thread may call it. */
record OverlayActions(
        Installation installation, Diallers diallers, Supplier<Mesh> mesh, Supplier<OverlayConfig> config) {

    static final Set<String> NAMES =
            Set.of(Names.HUB_CONNECT, Names.HUB_DISCONNECT, Names.HUB_LINKS, Names.HUB_ROUTES, Names.TOPOLOGY);

    /** Dialling, the greeting, the login and the overlay's own greeting may each take their time. */
    private static final Duration LONGEST_ATTEMPT = Duration.ofMinutes(1);

    CompletableFuture<Message> handle(ActionCall call) {
        if (call.action().equals(Names.HUB_CONNECT)) {
            call.allow(LONGEST_ATTEMPT);
            LinkSpec spec = specOf(call.request());
            return diallers.connect(spec)
                    .thenApply(failure -> Message.of(Map.of(
                            "hub",
                            spec.hub(),
                            "address",
                            spec.address().toString(),
                            "cost",
                            spec.cost(),
                            "up",
                            failure.isEmpty(),
                            "problem",
                            failure.map(WaypostException::getMessage).orElse(""))));
        }
        return CompletableFuture.completedFuture(
                switch (call.action()) {
                    case Names.HUB_DISCONNECT ->
                        disconnect(Located.checkHub(call.request().string("hub")), call.caller());
                    case Names.HUB_LINKS -> Message.of("links", links());
                    case Names.HUB_ROUTES ->
                        Message.of("routes", mesh.get().view().routes());
                    default -> Message.of(mesh.get().view().topology());
                });
    }

    /** What is not given stays as it was for that hub, and else is as the settings say. The cost is not kept. */
    private LinkSpec specOf(Message request) {
        String hub = Located.checkHub(request.string("hub"));
        if (hub.equalsIgnoreCase(mesh.get().view().name())) {
            throw ErrorCode.INVALID.because(
                    "This hub is itself called %s. Two hubs cannot have one name.".formatted(Printable.quote(hub)));
        }
        Map<String, @Nullable Object> settings =
                new HashMap<>(diallers.find(hub).map(LinkSpec::toGroup).orElseGet(() -> defaults(request)));
        settings.put("cost", LinkCosts.USUAL);
        settings.putAll(request.attributes());
        LinkSpec spec = LinkSpec.of(Message.of(settings));
        if (spec.login().user().isEmpty() || spec.login().password().isEmpty()) {
            throw ErrorCode.CONFIGURATION.because(
                    "A link logs in to the other hub. Make it a user there with waypost:user-add NAME --role hub, and give that user and its password file, or set linkUser in etc/%s.cfg."
                            .formatted(OverlayConfig.PID));
        }
        return spec;
    }

    private Map<String, Object> defaults(Message request) {
        OverlayConfig current = config.get();
        boolean usualLogin = !request.has("password") && !current.linkUser().isEmpty();
        return Map.of(
                "user",
                current.linkUser(),
                "password",
                usualLogin ? TextFiles.readSecret(installation.etc().resolve(current.linkPasswordFile())) : "",
                "ca",
                request.has("ca") || current.linkCa().isEmpty()
                        ? ""
                        : TextFiles.read(installation.etc().resolve(current.linkCa())),
                "hubKey",
                "",
                "role",
                LinkSpec.USUAL_ROLE,
                "plaintext",
                false);
    }

    private Message disconnect(String hub, Session caller) {
        List<Neighbour> up = mesh.get().neighbours().stream()
                .filter(neighbour -> neighbour.link.hub().equalsIgnoreCase(hub))
                .toList();
        if (!diallers.disconnect(hub) && up.isEmpty()) {
            throw ErrorCode.NOT_FOUND.because(
                    "There is no link with a hub called %s. See waypost:hub-links.".formatted(Printable.quote(hub)));
        }
        WaypostException reason = ErrorCode.CLOSED.because("User %s has removed it."
                .formatted(Printable.quote(caller.principal().user())));
        up.forEach(neighbour -> neighbour.remove(reason));
        return Message.of("hub", hub);
    }

    private List<Map<String, Object>> links() {
        return Stream.concat(
                        mesh.get().neighbours().stream().map(Neighbour::describe),
                        diallers.down().stream().map(Dialler::describe))
                .sorted(Comparator.comparing(row -> String.valueOf(row.get("hub"))))
                .toList();
    }
}
