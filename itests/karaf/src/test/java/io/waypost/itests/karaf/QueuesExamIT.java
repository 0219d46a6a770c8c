package io.waypost.itests.karaf;

import static org.junit.Assert.assertEquals;

import io.waypost.client.Hub;
import io.waypost.harness.Distribution;
import io.waypost.message.Message;
import io.waypost.queued.QueueSettings;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import javax.inject.Inject;
import org.junit.Test;
import org.junit.runner.RunWith;
import org.ops4j.pax.exam.Configuration;
import org.ops4j.pax.exam.Option;
import org.ops4j.pax.exam.junit.PaxExam;
import org.ops4j.pax.exam.spi.reactors.ExamReactorStrategy;
import org.ops4j.pax.exam.spi.reactors.PerClass;
import org.osgi.framework.BundleContext;
import org.osgi.framework.FrameworkUtil;
import org.osgi.framework.ServiceRegistration;

@RunWith(PaxExam.class)
@ExamReactorStrategy(PerClass.class)
public class QueuesExamIT {

    public interface Printer {

        void print(String file, Consumer<String> answer);
    }

    @Inject
    BundleContext context;

    @Inject
    Hub hub;

    @Configuration
    public Option[] configuration() {
        return Containers.options(Distribution.archive());
    }

    private ServiceRegistration<Printer> publish(String name, Map<String, Object> properties) {
        Printer printer = (file, answer) -> answer.accept(name + " printed " + file);
        return context.registerService(Printer.class, printer, FrameworkUtil.asDictionary(properties));
    }

    private List<String> groupsOf(String queue) {
        return hub.action("queue-describe").request(Message.of("queue", queue)).join().groups("groups").stream()
                .map(group -> group.string("name") + " " + group.integer("consumers"))
                .sorted()
                .toList();
    }

    @Test
    public void aServiceWithThePropertyIsAConsumerAndMissesNothingWhileItIsAway() throws Exception {
        hub.queue("printing").create(QueueSettings.DEFAULTS);
        BlockingQueue<String> answers = new LinkedBlockingQueue<>();
        String own = context.getBundle().getSymbolicName() + "/" + Printer.class.getName();
        ServiceRegistration<Printer> lasting = publish("lasting", Map.of("waypost.queue", "printing"));
        ServiceRegistration<Printer> passing = publish(
                "passing", Map.of("waypost.queue", "printing", "waypost.group", "passing", "waypost.keepGroup", false));
        Clients.awaitThat("both consumers", () -> groupsOf("printing").equals(List.of(own + " 1", "passing 1")));

        try (Hub remote = Clients.remote()) {
            Printer printer = remote.queue("printing").proxy(Printer.class);
            printer.print("a.pdf", answers::add);
            assertEquals(
                    Set.of("lasting printed a.pdf", "passing printed a.pdf"),
                    Set.of(answers.poll(60, TimeUnit.SECONDS), answers.poll(60, TimeUnit.SECONDS)));
            lasting.unregister();
            passing.unregister();
            assertEquals(List.of(own + " 0"), groupsOf("printing"));

            printer.print("b.pdf", answers::add);
            lasting = publish("lasting", Map.of("waypost.queue", "printing"));

            assertEquals("lasting printed b.pdf", answers.poll(60, TimeUnit.SECONDS));
        }
        lasting.unregister();
    }

    @Test
    public void updatingTheStoreOrTheQueuesDropsNoClientAndLosesNoMessage() throws Exception {
        BlockingQueue<String> taken = new LinkedBlockingQueue<>();
        try (Hub remote = Clients.remote()) {
            Optional<String> address = remote.address();
            remote.queue("steady").bind("steady");
            remote.queue("steady").consume(job -> taken.add(job.message().text()));

            for (String name : List.of("io.waypost.queue", "io.waypost.store", "io.waypost.broker")) {
                remote.flush();
                Clients.bundle(context, name).update();
                remote.publishConfirmed("steady", Message.ofText(name)).join();

                assertEquals(name, taken.poll(60, TimeUnit.SECONDS));
                Clients.awaitThat(
                        "the acknowledgement", () -> remote.queue("steady").size() == 0);
            }
            assertEquals(address, remote.address());
        }
    }
}
