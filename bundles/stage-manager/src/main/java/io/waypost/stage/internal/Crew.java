package io.waypost.stage.internal;

import io.waypost.ErrorCode;
import io.waypost.dispatcher.ActionCall;
import io.waypost.dispatcher.Session;
import io.waypost.dispatcher.Sessions;
import io.waypost.message.Message;
import io.waypost.text.Printable;
import io.waypost.time.Ticker;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** All workers, and what clients can ask of them. For one thread at a time, which also completes its futures. */
final class Crew {

    /** So that their output can still be read. */
    private static final int ENDED_WORKERS_KEPT = 20;

    private static final Duration LONGEST_OUTPUT_WAIT = Duration.ofSeconds(5);

    /** How often workers' children are noted, besides when one logs in or is stopped. */
    private static final Duration FAMILY_PERIOD = Duration.ofSeconds(5);

    private record Follower(Worker worker, long seen, long deadline, CompletableFuture<Message> answer) {}

    private final Profiles profiles;
    private final Launcher launcher;
    private final Map<String, Worker> workers = new LinkedHashMap<>();

    private final List<Follower> followers = new ArrayList<>();
    private int pollsToFamilies;

    Crew(Profiles profiles, Launcher launcher) {
        this.profiles = profiles;
        this.launcher = launcher;
    }

    private List<Worker> of(String profile, Predicate<Worker> which) {
        return workers.values().stream()
                .filter(worker -> worker.profile().name().equals(profile) && which.test(worker))
                .toList();
    }

    private static boolean isLive(Worker worker) {
        return worker.state() != Worker.State.ENDED;
    }

    long liveCount() {
        return workers.values().stream().filter(Crew::isLive).count();
    }

    /** Watchers hear of the new workers together, once the last has identified itself or failed. */
    CompletableFuture<Message> start(ActionCall call, String name, long count) {
        Profile profile = profiles.require(name);
        ProfileConfig config = profile.config();
        int live = of(name, Crew::isLive).size();
        if (count > config.maxInstances() - live) {
            throw ErrorCode.LIMIT.because("The profile %s may have %d workers (maxInstances), and has %d."
                    .formatted(name, config.maxInstances(), live));
        }
        call.allow(Duration.ofSeconds((long) config.startSeconds() + config.stopSeconds()));
        Sessions.Hold hold = launcher.sessions().holdPresence(profile.user());
        List<Worker> batch = new ArrayList<>();
        for (int i = 0; i < count; i++) {
            Worker worker = new Worker(freeName(name, batch), profile, call.caller(), launcher);
            workers.remove(worker.name);
            workers.put(worker.name, worker);
            batch.add(worker);
            worker.launch();
        }
        return whenAll(batch, worker -> worker.started).thenApply(none -> {
            hold.close();
            return outcome(batch, List.of());
        });
    }

    /** The lowest number that is free, so that a crew of N is 1 to N. */
    private String freeName(String profile, List<Worker> batch) {
        for (int number = 1; ; number++) {
            Worker holder = workers.get(profile + "/" + number);
            if (holder == null || !(isLive(holder) || batch.contains(holder))) {
                return profile + "/" + number;
            }
        }
    }

    /** Starts more, or stops the newest. */
    CompletableFuture<Message> scale(ActionCall call, String name, long count) {
        List<Worker> wanted = of(name, Worker::isWanted);
        return count > wanted.size() || wanted.isEmpty()
                ? start(call, name, count - wanted.size())
                : stop(call, wanted.subList((int) count, wanted.size()));
    }

    /** Stops one worker, or all of a profile. */
    CompletableFuture<Message> stop(ActionCall call, String target) {
        if (target.contains("/")) {
            return stop(call, Stream.of(require(target)).filter(Crew::isLive).toList());
        }
        if (of(target, worker -> true).isEmpty()) {
            profiles.require(target);
        }
        return stop(call, of(target, Crew::isLive));
    }

    private CompletableFuture<Message> stop(ActionCall call, List<Worker> leaving) {
        call.allow(longestStop());
        stopEach(leaving);
        return whenAll(leaving, worker -> worker.ended).thenApply(none -> outcome(List.of(), leaving));
    }

    /** Returns how long they may take. */
    Duration stopAll() {
        stopEach(workers.values());
        return longestStop();
    }

    private static void stopEach(Collection<Worker> leaving) {
        ProcessTree tree = new ProcessTree();
        leaving.forEach(worker -> worker.stop(tree));
    }

    private Duration longestStop() {
        return Duration.ofSeconds(workers.values().stream()
                .mapToInt(worker -> worker.profile().config().stopSeconds())
                .max()
                .orElse(0));
    }

    private static CompletableFuture<Void> whenAll(List<Worker> some, Function<Worker, CompletableFuture<?>> event) {
        return CompletableFuture.allOf(some.stream().map(event).toArray(CompletableFuture<?>[]::new));
    }

    private static Message outcome(List<Worker> launched, List<Worker> stopped) {
        Predicate<Worker> identified = worker -> worker.started.getNow(false);
        return Message.builder()
                .attribute(
                        "started",
                        launched.stream()
                                .filter(identified)
                                .map(Worker::describeStart)
                                .toList())
                .attribute(
                        "failed",
                        launched.stream()
                                .filter(identified.negate())
                                .map(Worker::describeFailure)
                                .toList())
                .attribute("stopped", stopped.stream().map(Worker::describe).toList())
                .build();
    }

    private Worker require(String name) {
        Worker worker = workers.get(name);
        if (worker == null) {
            throw ErrorCode.INVALID.because("There is no worker %s. Their names are PROFILE/NUMBER; see stage-list."
                    .formatted(Printable.quote(name)));
        }
        return worker;
    }

    /** Shows no profile's command or environment. */
    Message list() {
        return Message.of(
                "workers",
                workers.values().stream().map(Worker::describe).toList(),
                "profiles",
                profiles.all().stream()
                        .map(profile -> Map.of(
                                "profile", profile.name(),
                                "workers", of(profile.name(), Crew::isLive).size(),
                                "maxInstances", profile.config().maxInstances(),
                                "restart", profile.config().restart()))
                        .toList());
    }

    /** Answers with the lines after those seen. If asked to, it waits a while for there to be any. */
    CompletableFuture<Message> output(ActionCall call, String name, long seen, boolean wait) {
        call.allow(LONGEST_OUTPUT_WAIT);
        long deadline = System.nanoTime() + (wait ? LONGEST_OUTPUT_WAIT.toNanos() : 0);
        Follower follower = new Follower(require(name), seen, deadline, new CompletableFuture<>());
        if (!answers(follower)) {
            followers.add(follower);
        }
        return follower.answer;
    }

    private static boolean answers(Follower follower) {
        Output output = follower.worker.output;
        boolean live = isLive(follower.worker);
        if (live && output.count() <= follower.seen && System.nanoTime() - follower.deadline < 0) {
            return false;
        }
        follower.answer.complete(Message.builder()
                .attribute("lines", output.after(follower.seen))
                .attribute("count", output.count())
                .attribute("ended", !live)
                .build());
        return true;
    }

    void opened(Session session) {
        workers.values().forEach(worker -> worker.offer(session));
        pollsToFamilies = 0;
    }

    /** Returns whether any worker had written something. */
    boolean readOutput() {
        boolean any = false;
        for (Worker worker : workers.values()) {
            any |= worker.readOutput();
        }
        followers.removeIf(Crew::answers);
        return any;
    }

    void poll() {
        ProcessTree tree = new ProcessTree();
        if (--pollsToFamilies < 0) {
            pollsToFamilies = Ticker.ticks(FAMILY_PERIOD);
            workers.values().forEach(worker -> worker.noteFamily(tree));
        }
        workers.values()
                .forEach(worker -> worker.poll(profiles.find(worker.profile().name()), tree));
        followers.removeIf(Crew::answers);
        workers.values().stream()
                .filter(worker -> !isLive(worker))
                .limit(Math.max(0, workers.size() - liveCount() - ENDED_WORKERS_KEPT))
                .toList()
                .forEach(worker -> workers.remove(worker.name));
    }
}
