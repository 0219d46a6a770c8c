package io.waypost.console.internal;

import com.fasterxml.jackson.core.JsonGenerator;
import io.waypost.ErrorCode;
import io.waypost.WaypostException;
import io.waypost.message.JsonFields;
import io.waypost.message.MessageJson;
import io.waypost.message.MessageLimits;
import io.waypost.text.Printable;
import io.waypost.wire.Frames;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** One request and its response. For that request's thread. */
final class Call implements AutoCloseable {

    /** A body this small needs no room. */
    private static final int PETTY_BYTES = 8 * 1024;

    /** A body takes several times its size while it is parsed. */
    private static final int ROOM_BYTES =
            (int) Math.min(1 << 30, Runtime.getRuntime().maxMemory() / 32);

    private static final Semaphore ROOM = new Semaphore(ROOM_BYTES, true);
    private static final Duration LONGEST_WAIT = Duration.ofSeconds(45);
    private static final Duration LONGEST_HOLD = Duration.ofSeconds(10);

    final HttpServletRequest request;
    final HttpServletResponse response;
    private final List<Runnable> endings = new ArrayList<>();

    Call(HttpServletRequest request, HttpServletResponse response) {
        this.request = request;
        this.response = response;
    }

    static Map<String, Object> describe(WaypostException failure) {
        return new TreeMap<>(
                Map.of("code", failure.code().name().toLowerCase(Locale.ROOT), "error", failure.getMessage()));
    }

    static <T> T await(Future<T> answer) throws InterruptedException {
        try {
            return answer.get();
        } catch (ExecutionException e) {
            throw WaypostException.from(e, ErrorCode.FAILED);
        }
    }

    /** The method and the path, as in {@code GET /api/status}.  Outside the API, whose streams would never end, HEAD counts as GET. */
    String route() {
        return (request.getMethod() + " " + request.getRequestURI()).replaceFirst("^HEAD (?!/api/)", "GET ");
    }

    WaypostException unknown() {
        return ErrorCode.NOT_FOUND.because("There is no %s here.".formatted(Printable.quote(route())));
    }

    /** Fails if the query has any parameter but those. */
    Query query(String... known) {
        return new Query(request.getQueryString(), List.of(known));
    }

    /** Reads the body as JSON, whatever its type is said to be, and fails if it has any field but those. */
    JsonFields json(MessageLimits limits, List<String> known) throws IOException, InterruptedException {
        JsonFields json = JsonFields.read(
                body((int) Math.min(Integer.MAX_VALUE / 2, 2L * limits.bytes() + Frames.BEYOND_MESSAGE)));
        json.fieldBeyond(known).ifPresent(field -> {
            throw ErrorCode.INVALID.because("%s is not a field here. There are: %s."
                    .formatted(Printable.quote(field), String.join(", ", known)));
        });
        return json;
    }

    /** Like {@link #json}, with the fields of a message beside those. */
    JsonFields message(MessageLimits limits, String... known) throws IOException, InterruptedException {
        return json(
                limits,
                Stream.concat(Stream.of(known), JsonFields.OF_MESSAGE.stream()).toList());
    }

    /** A long one may arrive as slowly as it likes, unless others are waiting for the room that it holds. */
    private byte[] body(int most) throws IOException, InterruptedException {
        long announced = request.getContentLengthLong();
        checkLength(announced, most);
        InputStream in = request.getInputStream();
        byte[] piece = in.readNBytes(PETTY_BYTES);
        if (piece.length < PETTY_BYTES) {
            return piece;
        }

        takeRoom(announced < 0 ? most : (int) announced);
        long deadline = System.nanoTime() + LONGEST_HOLD.toNanos();
        ByteArrayOutputStream body = new ByteArrayOutputStream((int) Math.max(announced, PETTY_BYTES));
        for (int length = piece.length; length >= 0; length = in.read(piece)) {
            body.write(piece, 0, length);
            checkLength(body.size(), most);
            if (ROOM.hasQueuedThreads() && System.nanoTime() - deadline > 0) {
                throw ErrorCode.TIMEOUT.because(
                        "The request took over %d s to arrive, while others waited for its room."
                                .formatted(LONGEST_HOLD.toSeconds()));
            }
        }
        return body.toByteArray();
    }

    private static void checkLength(long length, int most) {
        if (length > most) {
            throw ErrorCode.LIMIT.because(
                    "A request may have %d bytes, about twice the largest message (maxMessageBytes).".formatted(most));
        }
    }

    private void takeRoom(int bytes) throws InterruptedException {
        int wanted = Math.min(bytes, ROOM_BYTES);
        if (!ROOM.tryAcquire(wanted, LONGEST_WAIT.toSeconds(), TimeUnit.SECONDS)) {
            throw ErrorCode.UNAVAILABLE.because("The hub is busy with other large requests. Try again.");
        }
        atEnd(() -> ROOM.release(wanted));
    }

    void atEnd(Runnable ending) {
        endings.add(ending);
    }

    /** Starts an answer in JSON, which {@link #end} finishes. */
    JsonGenerator begin() throws IOException {
        response.setContentType("application/json");
        return MessageJson.generator(response.getOutputStream());
    }

    static void end(JsonGenerator json) throws IOException {
        json.writeRaw('\n');
        json.close();
    }

    /** Takes anything that an attribute can hold. */
    void answer(Object value) throws IOException {
        JsonGenerator json = begin();
        MessageJson.writeValue(json, value);
        end(json);
    }

    @Override
    public void close() {
        endings.forEach(Runnable::run);
    }
}
