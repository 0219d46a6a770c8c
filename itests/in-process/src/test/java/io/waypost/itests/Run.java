package io.waypost.itests;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.waypost.cli.internal.Main;
import io.waypost.wire.Installation;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.OutputStream;
import java.util.Map;
import java.util.concurrent.CompletableFuture;

/** One run of the command line, on a thread of its own. */
final class Run {

    final ByteArrayOutputStream out = new ByteArrayOutputStream();
    final ByteArrayOutputStream err = new ByteArrayOutputStream();
    final CompletableFuture<Integer> exit;

    Run(TestHub hub, Map<String, String> environment, byte[] input, OutputStream sink, String... arguments) {
        Main main = new Main(
                new Installation(hub.etc),
                environment,
                new ByteArrayInputStream(input),
                sink == null ? out : sink,
                err,
                false);
        exit = CompletableFuture.supplyAsync(() -> main.run(arguments), task -> new Thread(task).start());
    }

    static Run of(TestHub hub, String... arguments) {
        return new Run(hub, Map.of(), new byte[0], null, arguments);
    }

    /** Waits until that is how its standard error starts. */
    Run says(String remark) {
        await().until(() -> err.toString(UTF_8).startsWith(remark) || exit.isDone());
        assertThat(err.toString(UTF_8)).startsWith(remark);
        return this;
    }

    String succeeds() {
        assertThat(exit.join()).as(() -> err.toString(UTF_8)).isZero();
        return out.toString(UTF_8);
    }

    void fails(int code, String sentence) {
        assertThat(exit.join()).as(() -> err.toString(UTF_8)).isEqualTo(code);
        assertThat(err.toString(UTF_8)).contains(sentence).doesNotContain("Exception");
    }
}
