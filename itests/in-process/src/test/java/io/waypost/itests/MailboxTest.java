package io.waypost.itests;

import static io.waypost.itests.Recorder.failureOf;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.waypost.ErrorCode;
import io.waypost.client.Hub;
import io.waypost.client.Mail;
import io.waypost.client.Mailbox;
import io.waypost.client.Waypost;
import io.waypost.message.Message;
import io.waypost.queued.QueueNames;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class MailboxTest {

    @RegisterExtension
    final TestHub hub = TestHub.withQueues();

    private Hub ann;
    private Hub bob;

    @BeforeEach
    void connect() {
        ann = hub.connectAs("ann", "reader");
        bob = hub.connectAs("bob", "writer", "application");
    }

    private void tell(String mailbox, String... texts) {
        Stream.of(texts)
                .forEach(text -> bob.mailbox(mailbox).tell(Message.ofText(text)).join());
    }

    @Test
    void itsOwnerNeedsNoRuleAndReadsFirstInFirstOut() {
        Mailbox own = ann.mailbox("ann/alarms");
        assertThat(own.isEmpty()).isTrue();
        assertThat(own.peek()).isEmpty();
        assertThat(own.pop()).isEmpty();
        tell("ann/alarms", "one", "two", "three");
        hub.restart();
        await().until(ann::isConnected);

        assertThat(own.peek().orElseThrow().message().text()).isEqualTo("one");
        Mail first = own.pop().orElseThrow();

        assertThat(List.of(
                        first.message().text(),
                        first.sender().user(),
                        first.sender().name()))
                .containsExactly("one", "bob", "bob/writer");
        assertThat(first.time()).isBetween(Instant.now().minusSeconds(60), Instant.now());
        assertThat(own.size()).isEqualTo(2);
        assertThat(own.dump()).extracting(mail -> mail.message().text()).containsExactly("two", "three");
        assertThat(Stream.generate(own::pop)
                        .limit(3)
                        .map(mail -> mail.map(each -> each.message().text()).orElse("none")))
                .containsExactly("two", "three", "none");
    }

    @Test
    void nobodyElseReadsItNotEvenTheAdministratorOrAsAQueue() {
        tell("ann", "private");
        Hub administrator = hub.connect("administrator");

        for (Hub other : List.of(bob, administrator, hub.connectBundle("com.example.nosy"))) {
            Mailbox hers = other.mailbox("ann");
            Stream.<Runnable>of(hers::pop, hers::peek, hers::size, hers::isEmpty, hers::dump)
                    .forEach(reading ->
                            assertThat(failureOf(reading::run)).hasMessageContaining("Only its owner may read"));
        }
        assertThat(administrator.queue("ann").take(Duration.ZERO)).isEmpty();
        assertThat(Jobs.bodiesIn(administrator.queue("ann"))).isEmpty();
        assertThat(failureOf(hub.connectAs("an", "an").mailbox("ann")::size).code())
                .isEqualTo(ErrorCode.DENIED);
        assertThat(ann.mailbox("ann").size()).isOne();
    }

    @Test
    void tellingNeedsARuleAndAnOwner() {
        assertThat(failureOf(ann.mailbox("bob").tell(Message.EMPTY)::join))
                .hasMessageContaining("may not tell the mailbox \"bob\"");
        assertThat(failureOf(() -> tell("carl/x", "hello")).code()).isEqualTo(ErrorCode.UNDELIVERABLE);

        hub.auth.accounts().removeUser("ann");

        assertThat(failureOf(() -> tell("ann", "hello"))).hasMessageContaining("there is no user \"ann\"");
    }

    @Test
    void aBundleOwnsItsMailboxesOnceItHasConnected() {
        assertThat(failureOf(() -> tell("bundle:com.example.a", "early")).code())
                .isEqualTo(ErrorCode.UNDELIVERABLE);
        Mailbox own = hub.connectBundle("com.example.a").mailbox("bundle:com.example.a");
        assertThat(own.isEmpty()).isTrue();

        tell("bundle:com.example.a", "hello");

        assertThat(own.pop().orElseThrow().message().text()).isEqualTo("hello");
    }

    @Test
    void aPopWhoseAnswerIsLostLosesNothing() throws IOException {
        tell("ann", "one", "two");
        Relay relay = hub.own(new Relay(hub.address()));
        Mailbox far = hub.own(
                        Waypost.client("far").login("ann", TestHub.PASSWORD).connect(relay.address()))
                .mailbox("ann");
        Hub administrator = hub.connect("administrator");
        relay.freezeTowardsClient();
        CompletableFuture<Optional<Mail>> popped =
                CompletableFuture.supplyAsync(far::pop, task -> new Thread(task).start());
        await().until(() -> administrator
                        .action(QueueNames.MAILBOX_LIST)
                        .request(Message.EMPTY)
                        .join()
                        .groups("mailboxes")
                        .get(0)
                        .integer("inFlight")
                == 1);

        relay.cut();
        relay.thaw();

        assertThat(popped.join().orElseThrow().message().text()).isEqualTo("one");
        assertThat(far.dump()).extracting(mail -> mail.message().text()).containsExactly("two");
    }

    @Test
    void twoOfTheOwnersClientsEachPopInOrderAndNoneTwice() {
        bob.mailbox("ann")
                .tellAll(Jobs.numbers(100).stream().map(Message::ofText).toList())
                .join();
        Function<Hub, CompletableFuture<List<Integer>>> popAll = client -> CompletableFuture.supplyAsync(
                () -> Stream.generate(client.mailbox("ann")::pop)
                        .takeWhile(Optional::isPresent)
                        .map(mail -> Integer.valueOf(mail.get().message().text()))
                        .toList(),
                task -> new Thread(task).start());

        List<List<Integer>> popped = Stream.of(ann, hub.connectAs("ann")).map(popAll).toList().stream()
                .map(CompletableFuture::join)
                .toList();

        assertThat(popped).allSatisfy(own -> assertThat(own).isSorted());
        assertThat(popped.stream().flatMap(List::stream).sorted())
                .isEqualTo(IntStream.range(0, 100).boxed().toList());
    }

    @Test
    void aFullMailboxRefuses() {
        hub.setForQueues("maxMailboxBytes", 5);
        tell("ann", "12345");

        assertThat(failureOf(() -> tell("ann", "6"))).hasMessageContaining("maxMailboxBytes");
    }
}
