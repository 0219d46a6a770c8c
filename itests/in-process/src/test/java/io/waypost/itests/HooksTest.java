package io.waypost.itests;

import static io.waypost.itests.Recorder.failureOf;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.waypost.ErrorCode;
import io.waypost.WaypostException;
import io.waypost.broker.BodySerializer;
import io.waypost.broker.RequestAuthorizer;
import io.waypost.broker.SubscriptionListener;
import io.waypost.bytes.ByteWriter;
import io.waypost.client.Delivery;
import io.waypost.client.Hub;
import io.waypost.client.Subscription;
import io.waypost.dispatcher.Session;
import io.waypost.dispatcher.Verdict;
import io.waypost.filter.Filter;
import io.waypost.filter.Sequence;
import io.waypost.message.Message;
import io.waypost.topic.TopicPattern;
import java.security.GeneralSecurityException;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Semaphore;
import javax.crypto.Cipher;
import javax.crypto.spec.GCMParameterSpec;
import javax.crypto.spec.SecretKeySpec;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class HooksTest {

    @RegisterExtension
    final TestHub hub = new TestHub();

    /** AES-GCM, with the nonce in front. */
    private record Encryption(SecretKeySpec key) implements BodySerializer {

        static Encryption of(String user) {
            return new Encryption(new SecretKeySpec(Arrays.copyOf(user.getBytes(UTF_8), 16), "AES"));
        }

        @Override
        public byte[] toClient(byte[] plain) throws GeneralSecurityException {
            Cipher cipher = Cipher.getInstance("AES/GCM/NoPadding");
            cipher.init(Cipher.ENCRYPT_MODE, key);
            return new ByteWriter()
                    .write(cipher.getIV())
                    .write(cipher.doFinal(plain))
                    .toArray();
        }

        @Override
        public byte[] fromClient(byte[] sealed) throws GeneralSecurityException {
            Cipher cipher = Cipher.getInstance("AES/GCM/NoPadding");
            cipher.init(Cipher.DECRYPT_MODE, key, new GCMParameterSpec(128, sealed, 0, 12));
            return cipher.doFinal(sealed, 12, sealed.length - 12);
        }
    }

    @Test
    void filtersReadTheBodyAsTheHubSeesItAndEachEventOfAMatchIsConverted() throws Exception {
        hub.addUser("ann", "application");
        hub.broker.addSerializers(client -> Optional.of(Encryption.of("ann")));
        Hub ann = hub.connectAs("ann");
        List<Delivery> match = new CopyOnWriteArrayList<>();
        ann.subscribe("t", Sequence.of(Filter.parse("body.n = 1"), Filter.parse("body.n = 3")), match::addAll);

        for (int n = 1; n <= 3; n++) {
            ann.publish(
                    "t", Encryption.of("ann").toClient("{\"n\":%d}".formatted(n).getBytes(UTF_8)));
        }

        await().until(() -> match.size() == 2);
        assertThat(Encryption.of("ann").fromClient(match.get(0).message().body()))
                .asString(UTF_8)
                .isEqualTo("{\"n\":1}");
        assertThat(Encryption.of("ann").fromClient(match.get(1).message().body()))
                .asString(UTF_8)
                .isEqualTo("{\"n\":3}");
    }

    @Test
    void twoClientsWithDifferentKeysReadEachOther() throws Exception {
        hub.addUser("ann", "application");
        hub.addUser("bob", "application");
        hub.broker.addSerializers(client -> Optional.of(client.principal().user())
                .filter(user -> user.length() == 3)
                .map(Encryption::of));
        Recorder bob = Recorder.on(hub.connectAs("bob"), "news");
        Recorder plain = Recorder.on(hub.connectBundle("reader"), "news");
        Hub ann = hub.connectAs("ann");

        ann.publish("news", Message.of("n", 1).withBody(Encryption.of("ann").toClient("secret".getBytes(UTF_8))));

        Message forBob = bob.next().message();
        assertThat(Encryption.of("bob").fromClient(forBob.body()))
                .asString(UTF_8)
                .isEqualTo("secret");
        assertThatThrownBy(() -> Encryption.of("ann").fromClient(forBob.body()))
                .isInstanceOf(GeneralSecurityException.class);
        assertThat(forBob.integer("n")).isEqualTo(1);
        assertThat(plain.nextText()).isEqualTo("secret");
        assertThat(failureOf(ann.publishConfirmed("news", Message.ofText("not sealed with ann's key at all"))::join))
                .hasMessageContaining("serializer failed");
    }

    @Test
    void anAuthorizersRefusalDisconnectsTheClientWithTheReason() {
        hub.broker.addAuthorizer((client, request) -> request instanceof RequestAuthorizer.Publish publish
                        && publish.topic().equals("valve")
                ? Verdict.refuse("Hands off the valve.")
                : Verdict.accept());
        Recorder watcher = Recorder.on(hub.connect("watcher"), "#");
        Hub client = hub.connect("client");
        Recorder own = Recorder.on(client, "unused");

        assertThat(failureOf(client.publishConfirmed("valve", Message.EMPTY)::join))
                .hasMessage("Hands off the valve.");

        assertThat(own.nextGap().last()).isTrue();
        assertThat(failureOf(() -> client.publish("a", Message.EMPTY)).code()).isEqualTo(ErrorCode.DENIED);
        hub.connect("other").publish("pump", Message.EMPTY);
        assertThat(watcher.next().topic()).isEqualTo("pump");
    }

    @Test
    void anAuthorizerSeesEveryKindOfRequestOffTheIoThreads() {
        List<String> seen = new CopyOnWriteArrayList<>();
        hub.broker.addAuthorizer((client, request) -> {
            seen.add(request.getClass().getSimpleName() + " on "
                    + Thread.currentThread().getName().replaceAll("-\\d+", ""));
            return Verdict.accept();
        });
        Hub client = hub.connect("client");

        Subscription subscription = client.subscribe("a", new Recorder());
        client.publish("a", Message.EMPTY);
        subscription.close();

        assertThat(seen)
                .containsExactly(
                        "Subscribe on waypost-handler", "Publish on waypost-handler", "Unsubscribe on waypost-handler");
    }

    @Test
    void aHookThatThrowsOrHangsCostsOnlyThatRequest() {
        hub.set("handlerSeconds", 1);
        Semaphore stuck = new Semaphore(0);
        hub.broker.addAuthorizer((client, request) -> {
            String topic = request instanceof RequestAuthorizer.Publish publish ? publish.topic() : "";
            if (topic.equals("hang")) {
                stuck.acquireUninterruptibly();
            }
            return topic.equals("throw") ? null : Verdict.accept();
        });
        Hub client = hub.connect("client");
        Recorder recorder = Recorder.on(client, "#");

        CompletableFuture<Integer> hung = client.publishConfirmed("hang", Message.EMPTY);
        CompletableFuture<Integer> threw = client.publishConfirmed("throw", Message.EMPTY);
        client.publish("fine", Message.EMPTY);

        assertThat(failureOf(hung::join).code()).isEqualTo(ErrorCode.TIMEOUT);
        assertThat(failureOf(threw::join).code()).isEqualTo(ErrorCode.FAILED);
        assertThat(recorder.next().topic()).isEqualTo("fine");
        stuck.release();
        client.publish("last", Message.EMPTY);
        assertThat(recorder.next().topic()).isEqualTo("last");
    }

    @Test
    void orderHoldsWhileAHookComesAndGoes() {
        Numbered check = Numbered.on(hub.connect("receiver"), "a");
        Hub sender = hub.connect("sender");
        RequestAuthorizer hook = (client, request) -> Verdict.accept();

        for (int i = 0; i < 200_000; i++) {
            if (i % 20_000 == 0) {
                hub.broker.addAuthorizer(hook);
            } else if (i % 20_000 == 10_000) {
                hub.broker.removeAuthorizer(hook);
            }
            sender.publish("a", Numbered.message(i, 200));
        }

        check.awaitAll(200_000);
    }

    @Test
    void nothingPassesWhileARequiredHookIsAway() {
        hub.set("serviceWaitSeconds", 1);
        RequestAuthorizer hook = (client, request) -> Verdict.accept();
        Hub client = hub.connect("client");
        hub.broker.configure(Map.of("requiredHooks", hook.getClass().getName()));

        assertThat(failureOf(client.publishConfirmed("a", Message.EMPTY)::join)).hasMessageContaining("required hook");
        assertThat(hub.problems()).singleElement().asString().contains("required hook");

        hub.broker.addAuthorizer(hook);
        assertThat(client.publishConfirmed("a", Message.EMPTY).join()).isZero();
    }

    @Test
    void reportsSubscriptionsAsEventsAndByClientAndTopic() {
        List<String> events = new CopyOnWriteArrayList<>();
        hub.broker.addListener(new SubscriptionListener() {
            @Override
            public void subscribed(Session client, TopicPattern pattern) {
                events.add(client.name() + " + " + pattern);
            }

            @Override
            public void unsubscribed(Session client, TopicPattern pattern) {
                events.add(client.name() + " - " + pattern);
            }
        });
        Hub one = hub.connect("one");
        Recorder.on(one, "a/+", "b");
        Recorder.on(hub.connect("two"), "a/x");

        assertThat(hub.broker.clientsOf("a/x")).extracting(Session::name).containsExactly("one", "two");
        assertThat(hub.broker.topicsOf(hub.broker.clientsOf("b").get(0)))
                .extracting(TopicPattern::text)
                .containsExactly("a/+", "b");
        one.unsubscribe("b");
        one.close();

        await().untilAsserted(() ->
                assertThat(events).containsExactly("one + a/+", "one + b", "two + a/x", "one - b", "one - a/+"));
    }

    @Test
    void anUnknownActionIsRefusedByName() {
        WaypostException failure =
                failureOf(hub.connect("client").action("juggle").request(Message.EMPTY)::join);

        assertThat(failure).hasMessageContaining("\"juggle\"");
        assertThat(failure.code()).isEqualTo(ErrorCode.UNKNOWN_ACTION);
    }
}
