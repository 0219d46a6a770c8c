package io.waypost.itests;

import io.waypost.client.Hub;
import io.waypost.client.Waypost;
import io.waypost.message.Message;
import java.util.List;

/** A worker process, which answers each request with its process id. */
final class EchoWorker {

    private EchoWorker() {}

    public static void main(String[] arguments) {
        System.out.println("arguments " + List.of(arguments));
        System.getenv().forEach((name, value) -> System.err.println(name + "=" + value));
        Hub hub = Waypost.fromEnvironment()
                .attribute("pid", ProcessHandle.current().pid())
                .connect();
        hub.listen(letter -> {
            System.out.println("asked " + letter.message().text());
            if (letter.message().text().equals("finish")) {
                hub.close();
            } else {
                letter.reply(Message.of(
                        "pid", ProcessHandle.current().pid(), "password", System.getenv("WAYPOST_PASSWORD")));
            }
        });
    }
}
