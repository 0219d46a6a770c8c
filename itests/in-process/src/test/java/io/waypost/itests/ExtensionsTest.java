package io.waypost.itests;

import static io.waypost.itests.Recorder.failureOf;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.waypost.ErrorCode;
import io.waypost.WaypostException;
import io.waypost.client.Hub;
import io.waypost.client.Letter;
import io.waypost.dispatcher.ActionHandler;
import io.waypost.dispatcher.Session;
import io.waypost.dispatcher.SessionListener;
import io.waypost.dispatcher.StatusSource;
import io.waypost.dispatcher.Verdict;
import io.waypost.dispatcher.internal.session.SessionControl;
import io.waypost.message.Message;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ExtensionsTest {

    @RegisterExtension
    final TestHub hub = new TestHub();

    private static Message ask(Hub client, String action) {
        return client.action(action).request(Message.EMPTY).join();
    }

    private static TestHub.Code appending(String word) {
        return call -> call.next().thenApply(answer -> answer.withBody((answer.text() + word).getBytes(UTF_8)));
    }

    @Test
    void handlersWrapABuiltInActionInTheOrderOfTheirRanking() {
        hub.provide("identify", 5, appending("b"));
        ActionHandler outer = hub.provide("identify", 10, appending("c"));
        hub.provide("identify", -5, appending("a"));
        Hub client = hub.connect("client");

        assertThat(ask(client, "identify").text()).isEqualTo("abc");
        assertThat(ask(client, "identify").string("name"))
                .isEqualTo(hub.status().string("name"));
        assertThat(Run.of(hub, "action-list").succeeds())
                .containsPattern(
                        "identify +1 +10 .*Handler\nidentify +2 +5 .*\nidentify +3 +-5 .*\nidentify +4 +dispatcher\n");

        hub.dispatcher.extensions().actions.remove(outer);
        assertThat(ask(client, "identify").text()).isEqualTo("ab");
    }

    @Test
    void aWrapperCanRefuseOrRedirectWhatTheClientsOwnCallsAsk() {
        hub.provide(
                "link",
                0,
                call -> call.request().string("peer").equals("vip")
                        ? CompletableFuture.failedFuture(ErrorCode.DENIED.because("Not with the VIP."))
                        : call.next(Message.of("peer", "deputy")));
        hub.connect("deputy");
        Hub client = hub.connect("client");

        assertThat(failureOf(() -> client.peer("vip").link().join())).hasMessage("Not with the VIP.");
        assertThat(client.peer("boss").link().join().name()).isEqualTo("deputy");
    }

    @Test
    void anUnknownOrForbiddenActionIsRefusedWithTheOriginal() {
        hub.provide("secret", 0, call -> CompletableFuture.completedFuture(Message.EMPTY));
        Message request = Message.builder().attribute("n", 1).text("please").build();

        WaypostException unknown = failureOf(
                () -> hub.connect("a").action("dance").request(request).join());
        WaypostException denied = failureOf(() -> hub.connectAs("ann", "ann", "application")
                .action("secret")
                .request(request)
                .join());

        assertThat(unknown.code()).isEqualTo(ErrorCode.UNKNOWN_ACTION);
        assertThat(denied.code()).isEqualTo(ErrorCode.DENIED);
        assertThat(List.of(unknown.original(), denied.original())).containsOnly(Optional.of(request));
    }

    @ParameterizedTest
    @CsvSource({
        "throws,FAILED",
        "error,FAILED",
        "null,FAILED",
        "empty,FAILED",
        "protocol,FAILED",
        "blocks,TIMEOUT",
        "never,TIMEOUT",
        "last,UNKNOWN_ACTION"
    })
    void aHandlerThatThrowsOrHangsCostsThatRequestAlone(String fault, ErrorCode expected) {
        hub.set("handlerSeconds", 1);
        hub.provide("faulty", 0, call -> switch (fault) {
            case "throws" -> throw new IOException("a secret");
            case "error" -> throw new StackOverflowError();
            case "null" -> null;
            case "empty" -> CompletableFuture.completedFuture(null);
            case "protocol" -> throw ErrorCode.PROTOCOL.because("a secret");
            case "blocks" -> CompletableFuture.completedFuture(new CompletableFuture<Message>().get());
            case "never" -> new CompletableFuture<>();
            default -> call.next();
        });
        Hub client = hub.connect("client");
        String address = Events.addressOf(client);
        Recorder heard = Recorder.on(client, "after");

        CompletableFuture<Message> answer = client.action("faulty").request(Message.ofText("please"));
        client.publish("after", Message.ofText("still here"));

        assertThat(failureOf(answer::join).code()).isEqualTo(expected);
        assertThat(failureOf(answer::join)).hasMessageNotContaining("secret");
        assertThat(failureOf(answer::join).original()).contains(Message.ofText("please"));
        assertThat(heard.nextText()).isEqualTo("still here");
        assertThat(client.address()).contains(address);
    }

    @Test
    void anAnswerMayComeLaterWithoutHoldingUpTheSession() {
        hub.set("handlerSeconds", 1);
        CompletableFuture<Message> later = new CompletableFuture<>();
        hub.provide("slow", 0, call -> {
            call.allow(Duration.ofMinutes(5));
            return later;
        });
        hub.provide("never", 0, call -> new CompletableFuture<>());
        Hub client = hub.connect("client");

        CompletableFuture<Message> answer = client.action("slow").request(Message.EMPTY);
        assertThat(failureOf(() -> ask(client, "never")).code()).isEqualTo(ErrorCode.TIMEOUT);
        later.complete(Message.ofText("at last"));

        assertThat(answer.join().text()).isEqualTo("at last");
    }

    @Test
    void anExtensionSeesClientsComeAndGoAndSendsToAndLinksThem() {
        BlockingQueue<String> seen = new LinkedBlockingQueue<>();

        hub.dispatcher.extensions().events.add(new SessionListener() {
            @Override
            public void opened(Session session) {
                seen.add("opened " + session.name() + session.attributes().attributes());
            }

            @Override
            public void closed(Session session, WaypostException reason) {
                seen.add("closed " + session.name() + " " + reason.getMessage());
            }
        });
        Hub a = hub.connect(hub.administrator("a").attribute("n", 1));
        Events letters = Events.listening(a);
        Events links = Events.observing(a);
        Hub b = hub.connect("b");
        SessionControl sessions = hub.dispatcher.sessions();

        sessions.theOnly("a").send(Message.ofText("welcome"));
        sessions.link(sessions.theOnly("a"), sessions.theOnly("b"));
        assertThat(failureOf(() -> sessions.theOnly("b").send(Message.EMPTY)).code())
                .isEqualTo(ErrorCode.UNDELIVERABLE);
        b.close("Bye.");

        Letter letter = letters.nextLetter();
        assertThat(letter.message().text()).isEqualTo("welcome");
        assertThat(letter.route()).containsExactly(hub.status().string("name"), Events.addressOf(a));
        assertThat(links.next(Events.Linked.class).peer().name()).isEqualTo("b");
        await().untilAsserted(() ->
                assertThat(seen).containsExactly("opened a{n=1}", "opened b{}", "closed b The client left: \"Bye.\""));
    }

    @Test
    void aSessionListenerThatHangsGoesOnWithItsNextEvent() {
        hub.set("handlerSeconds", 1);
        CompletableFuture<Void> never = new CompletableFuture<>();
        hub.own(() -> never.complete(null));
        CompletableFuture<String> left = new CompletableFuture<>();
        hub.dispatcher.extensions().events.add(new SessionListener() {
            @Override
            public void opened(Session session) {
                never.join();
            }

            @Override
            public void closed(Session session, WaypostException reason) {
                left.complete(session.name());
            }
        });

        hub.connect("brief").close();

        assertThat(left.join()).isEqualTo("brief");
    }

    @Test
    void anExtensionAddsToTheIdentityAndStatusButCannotBreakOrForgeThem() {
        record Source(String part, Map<String, Object> identity, Map<String, Object> figures) implements StatusSource {}
        hub.dispatcher
                .status()
                .sources()
                .add(new Source("site", Map.of("site", "north", "name", "forged"), Map.of("doors", 3)));
        hub.dispatcher.status().sources().add(new Source("broken", Map.of(), Map.of("what", new Object())));

        Message identity = ask(hub.connectAs("nobody", "nobody"), "identify");

        assertThat(identity.string("site")).isEqualTo("north");
        assertThat(identity.string("name")).isNotEqualTo("forged");
        assertThat(Run.of(hub, "status").succeeds())
                .containsPattern("Site +north")
                .containsPattern("Doors +3")
                .containsPattern("Problem +The status source .* cannot hold a java.lang.Object");
    }

    @Test
    void interceptorsRefuseOnePublicationInTheOrderOfTheirRanking() {
        hub.broker.addInterceptor(
                publication -> publication.size() > 3 ? Verdict.refuse("Too large.") : Verdict.accept(), Map.of());
        hub.broker.addInterceptor(
                publication -> publication.topic().equals("b")
                        ? Verdict.refuse("Not " + publication.sender().name())
                        : Verdict.accept(),
                Map.of("service.ranking", 1));
        Hub client = hub.connect("client");
        Recorder heard = Recorder.on(client, "#");

        assertThat(failureOf(() ->
                        client.publishConfirmed("a", Message.ofText("large")).join()))
                .hasMessage("Too large.");
        assertThat(failureOf(() ->
                        client.publishConfirmed("b", Message.ofText("large")).join()))
                .hasMessage("Not client");
        client.publish("a", Message.ofText("ok"));

        assertThat(heard.nextText()).isEqualTo("ok");
    }

    @Test
    void nothingPassesWhileARequiredExtensionIsAway() {
        Hub client = hub.connect("client");
        hub.set("serviceWaitSeconds", 1).set("requiredExtensions", TestHub.Handler.class.getName());

        assertThat(failureOf(() -> ask(client, "identify"))).hasMessageContaining("required extension");
        assertThat(failureOf(() -> hub.connect("another"))).hasMessageContaining("required extension");
        assertThat(hub.problems()).singleElement().asString().contains(TestHub.Handler.class.getName());

        hub.provide("identify", 0, appending("guarded"));
        assertThat(ask(hub.connect("another"), "identify").text()).isEqualTo("guarded");
    }
}
