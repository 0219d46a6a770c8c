package io.waypost.queue.internal.engine;

import static java.util.Objects.requireNonNull;

import io.waypost.ErrorCode;
import io.waypost.WaypostException;
import io.waypost.dispatcher.Deferred;
import io.waypost.dispatcher.Outlet;
import io.waypost.message.Message;
import io.waypost.queue.Name;
import io.waypost.store.Store;
import io.waypost.store.StoreFailure;
import io.waypost.time.Threads;
import io.waypost.time.Ticker;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.ToIntFunction;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The thread that has the {@link Queues}. It does whatever has been asked since its last round, writes that with one sync,
 * and only then answers. So batches grow with load, and a lone put waits for nothing but its own sync.
 *
 * <p>If a round fails, it forgets the queues and reads them from the store again, as after a crash. Any thread may call it.
 */
public final class Engine implements AutoCloseable {

    private static final Logger LOG = LoggerFactory.getLogger(Engine.class);
    private static final String STOPPED = "The hub's queues have stopped.";

    private final Store disk;
    private final Store memory;
    private final Supplier<QueueLimits> limits;
    private final BindingListener bindings;
    private final Abroad abroad;
    private final Thread thread = Threads.named("queues").newThread(this::run);
    private final List<Task> unanswered = new ArrayList<>();
    private final Set<Outlet> outlets = new HashSet<>();

    /** Guarded by this, as are the two flags. */
    private List<Task> asked = new ArrayList<>();

    private boolean sleeping;
    private boolean closing;
    private @Nullable Queues queues;
    private long nextTick = System.nanoTime();
    private int ticks;
    private volatile @Nullable String problem;
    private volatile Map<String, Object> totals = Map.of();
    private volatile Map<String, Long> deadLetters = Map.of();
    private volatile List<String> forwardingProblems = List.of();
    private volatile Set<Name> names = Set.of();

    public Engine(Store disk, Supplier<QueueLimits> limits, BindingListener bindings, Abroad abroad) {
        this.abroad = abroad;
        this.disk = disk;
        this.memory = new MemoryStore(() -> limits.get().inMemoryBudgetBytes());
        this.limits = limits;
        this.bindings = bindings;
        load();
        thread.start();
    }

    /** Why it can do nothing just now. */
    public Optional<String> problem() {
        return Optional.ofNullable(problem);
    }

    public void checkRunning() {
        String cause = problem;
        if (cause != null) {
            throw ErrorCode.UNAVAILABLE.because(cause);
        }
    }

    /** At most a second old. */
    public Map<String, Object> totals() {
        return totals;
    }

    /** At most a second old. */
    public Map<String, Long> deadLetters() {
        return deadLetters;
    }

    /** At most a second old. */
    public List<String> forwardingProblems() {
        return forwardingProblems;
    }

    /** The queues and mailboxes that it keeps. */
    public Set<Name> names() {
        return names;
    }

    /** Answers another hub with what the work returns in a round of its own, once that is stored. */
    @SuppressWarnings("FutureReturnValueIgnored") // Both outcomes are handled.
    public void reply(Deferred request, Function<Queues, Message> work) {
        call(work).whenComplete((answer, failure) -> {
            if (failure == null) {
                request.reply(answer);
            } else {
                request.refuse(WaypostException.from(failure, ErrorCode.FAILED));
            }
            request.outlet().flush();
        });
    }

    /** Confirms the request with what the work returns, once that is stored. */
    public void submit(Deferred request, ToIntFunction<Queues> work) {
        add(new Task.Answering(request, work));
    }

    /** Refuses a request along with the next round's answers. */
    public void refuse(Deferred request, Throwable reason) {
        submit(request, queues -> {
            throw WaypostException.from(reason, ErrorCode.FAILED);
        });
    }

    /** Gives the work a round of its own. Whatever depends on the result runs on the engine's thread. */
    public <T> CompletableFuture<T> call(Function<Queues, T> work) {
        Task.Calling<T> task = new Task.Calling<>(work, true);
        add(task);
        return task.future;
    }

    /** For work whose outcome nobody awaits. */
    public void execute(Consumer<Queues> work) {
        add(new Task.Calling<>(
                all -> {
                    work.accept(all);
                    return all;
                },
                false));
    }

    private void add(Task task) {
        synchronized (this) {
            if (!closing) {
                asked.add(task);
                if (sleeping) {
                    sleeping = false;
                    notifyAll();
                }
                return;
            }
        }
        task.refuse(ErrorCode.UNAVAILABLE.because(STOPPED));
        Optional.ofNullable(task.answer()).ifPresent(Outlet::flush);
    }

    /** Returns null once it is closing and nothing is left. */
    private synchronized @Nullable List<Task> next() throws InterruptedException {
        while (asked.isEmpty()
                && !closing
                && (queues == null || !queues.isRestless())
                && nextTick - System.nanoTime() > 0) {
            sleeping = true;
            TimeUnit.NANOSECONDS.timedWait(this, nextTick - System.nanoTime());
        }
        sleeping = false;
        List<Task> tasks = asked;
        asked = new ArrayList<>(tasks.size());
        return closing && tasks.isEmpty() ? null : tasks;
    }

    private void run() {
        try {
            for (List<Task> tasks = next(); tasks != null; tasks = next()) {
                Iterator<Task> left = tasks.iterator();
                try {
                    work(left);
                } catch (RuntimeException | Error e) {
                    fail(e);
                }
                left.forEachRemaining(task -> refuse(task, ErrorCode.UNAVAILABLE.because(requireNonNull(problem))));
                answer();
            }
        } catch (InterruptedException e) {
            LOG.error("The queues' thread was interrupted, and has ended.", e);
        }
        problem = STOPPED;
        abandon();
    }

    /** Leaves the tasks if there are no queues. A tick comes after what was asked, so that a late hub ends no lease. */
    private void work(Iterator<Task> tasks) {
        boolean tickDue = nextTick - System.nanoTime() <= 0;
        if (tickDue) {
            nextTick = System.nanoTime() + Ticker.TICK.toNanos();
            ticks++;
        }
        boolean secondDue = tickDue && ticks % Ticker.TICKS_A_SECOND == 0;
        if (queues == null && secondDue) {
            load();
        }
        Queues all = queues;
        if (all == null) {
            return;
        }
        all.begin(System.currentTimeMillis());
        while (tasks.hasNext()) {
            perform(all, tasks.next());
        }
        commit(all);
        if (tickDue) {
            all.tick();
            commit(all);
        }
        if (secondDue) {
            totals = all.totals();
            deadLetters = Map.copyOf(all.catalog.deaths);
            forwardingProblems = all.forwarders.problems();
        }
    }

    private void perform(Queues all, Task task) {
        try {
            if (task.needsOwnRound() && !unanswered.isEmpty()) {
                commit(all);
            }
        } finally {
            unanswered.add(task);
        }
        try {
            task.run(all);
        } catch (WaypostException e) {
            if (e.code() == ErrorCode.PROTOCOL) {
                throw disk.damaged("a record of the queues is malformed");
            }
            task.refuse(e);
        }
        if (task.needsOwnRound()) {
            commit(all);
        }
    }

    private void commit(Queues all) {
        all.commit();
        answer();
        all.begin(System.currentTimeMillis());
    }

    private void refuse(Task task, WaypostException reason) {
        task.refuse(reason);
        unanswered.add(task);
    }

    private void answer() {
        Outlet last = null;
        for (Task task : unanswered) {
            Outlet outlet = task.answer();
            if (outlet != null && !outlet.equals(last)) {
                last = outlet;
                outlets.add(outlet);
            }
        }
        unanswered.clear();
        outlets.forEach(Outlet::flush);
        outlets.clear();
    }

    private void load() {
        try {
            queues = new Queues(disk, memory, limits, bindings, abroad, this::execute, System.currentTimeMillis());
            totals = queues.totals();
            names = queues.catalog.names();
            problem = null;
        } catch (RuntimeException e) {
            fail(e);
        }
    }

    private void fail(Throwable cause) {
        String sentence = cause instanceof StoreFailure
                ? WaypostException.describe(cause)
                : "The hub's queues have failed, and are being read again. Its log has the cause.";
        if (!(cause instanceof StoreFailure) && !sentence.equals(problem)) {
            LOG.error("The queues have failed.", cause);
        }
        problem = sentence;
        WaypostException doubt =
                ErrorCode.UNAVAILABLE.because("The request may or may not have taken effect. " + sentence);
        unanswered.forEach(task -> task.refuse(doubt));
        abandon();
    }

    private void abandon() {
        if (queues != null) {
            WaypostException reason = ErrorCode.UNAVAILABLE.because(requireNonNull(problem));
            queues.takers.abandon(reason);
            queues.mirrors.abandon(reason);
            queues = null;
        }
    }

    /** Finishes what has been asked. */
    @Override
    public void close() {
        synchronized (this) {
            closing = true;
            notifyAll();
        }
        try {
            thread.join(Duration.ofSeconds(30).toMillis());
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
