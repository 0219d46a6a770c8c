package io.waypost.client.internal.calls;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JavaType;
import io.waypost.ErrorCode;
import io.waypost.WaypostException;
import io.waypost.client.Job;
import io.waypost.client.JobListener;
import io.waypost.client.Mailbox;
import io.waypost.client.PutOption;
import io.waypost.message.Message;
import io.waypost.peer.Located;
import io.waypost.queued.QueueFrames;
import io.waypost.text.Printable;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.time.Duration;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One client's end of queued calls, as producer and as consumer. Any thread may call it.
 *
 * <p>A call of a callback is a call like any other, told to a mailbox of the producer's. The consumer takes that mailbox's
 * owner from the hub's stamp, so a producer cannot have it write to someone else's.
 */
public final class QueuedCalls {

    public static final Duration USUAL_CALLBACK_LIFE = Duration.ofHours(1);

    private static final Logger LOG = LoggerFactory.getLogger(QueuedCalls.class);
    private static final String CALLBACK = "callback";
    private static final String CALLBACK_MILLIS = "callbackMillis";

    /** Where calls are put. */
    public interface Destination {

        CompletableFuture<Boolean> put(Message call, PutOption... options);
    }

    private final CallCodec codec = new CallCodec();
    private final CallbackTable callbacks = new CallbackTable();
    private final String token = UUID.randomUUID().toString();
    private final Function<String, Mailbox> mailboxes;
    private final Supplier<String> ownUser;
    private final Consumer<Future<?>> waiter;
    private boolean listening;

    /** {@code waiter} blocks until a future is done, and throws its failure. */
    public QueuedCalls(Function<String, Mailbox> mailboxes, Supplier<String> ownUser, Consumer<Future<?>> waiter) {
        this.mailboxes = mailboxes;
        this.ownUser = ownUser;
        this.waiter = waiter;
    }

    public void tick() {
        callbacks.tick();
    }

    public <T> T proxy(Class<T> type, Duration callbackLife, Destination destination) {
        QueueFrames.millisOf(callbackLife);
        return type.cast(proxy(codec.typeOf(type), callbackLife, call -> destination.put(call.build())));
    }

    private Object proxy(
            JavaType type, Duration callbackLife, Function<Message.Builder, CompletableFuture<Boolean>> send) {
        Map<Method, Signature> queued = new HashMap<>();
        for (Signature signature : codec.signaturesOf(type)) {
            if (signature.canBeQueued()) {
                queued.put(signature.method(), signature);
            } else if (!signature.method().isDefault()) {
                throw ErrorCode.INVALID.because(
                        "%s returns a result, which a queued call cannot. Make it void, and answer through a callback argument."
                                .formatted(signature));
            }
        }
        Class<?> raw = type.getRawClass();
        return Proxy.newProxyInstance(raw.getClassLoader(), new Class<?>[] {raw}, (self, method, given) -> {
            Signature signature = queued.get(method);
            if (signature == null) {
                return answerLocally(self, method, given, raw);
            }
            @Nullable Object[] arguments = given == null ? new Object[0] : given;
            CompletableFuture<Boolean> stored = send.apply(
                    write(method.getName(), signature.typeNames(), signature.parameters(), arguments, callbackLife));
            if (signature.returnsFuture()) {
                return stored.thenRun(() -> {});
            }
            waiter.accept(stored);
            return null;
        });
    }

    @SuppressWarnings("ReferenceEquality")
    private static @Nullable Object answerLocally(
            Object self, Method method, Object @Nullable [] arguments, Class<?> type) throws Throwable {
        if (method.isDefault()) {
            return InvocationHandler.invokeDefault(self, method, arguments);
        }
        return switch (method.getName()) {
            case "equals" -> self == requireNonNull(arguments)[0];
            case "hashCode" -> System.identityHashCode(self);
            default -> "queued calls of " + type.getName();
        };
    }

    /** With no declared types to go by, it sends those of the arguments themselves. */
    public void invoke(String method, @Nullable Object @Nullable [] given, Destination destination) {
        @Nullable Object[] arguments = given == null ? new Object[1] : given;
        List<Class<?>> types =
                Stream.of(arguments).<Class<?>>map(QueuedCalls::likelyTypeOf).toList();
        waiter.accept(destination.put(write(
                        method,
                        types.stream().map(Class::getTypeName).toList(),
                        types.stream().map(codec::typeOf).toList(),
                        arguments,
                        USUAL_CALLBACK_LIFE)
                .build()));
    }

    private static Class<?> likelyTypeOf(@Nullable Object argument) {
        if (argument == null) {
            return Void.class;
        }
        if (argument instanceof Enum<?> constant) {
            return constant.getDeclaringClass();
        }
        Class<?> own = argument.getClass();
        boolean isCode = own.isSynthetic() || own.isAnonymousClass() || Proxy.isProxyClass(own);
        return Stream.<Class<?>>of(List.class, Set.class, Map.class)
                .filter(collection -> collection.isInstance(argument))
                .findFirst()
                .or(() -> Stream.of(own.getInterfaces())
                        .filter(type -> isCode && Signature.isCallback(type))
                        .findFirst())
                .orElse(own);
    }

    private Message.Builder write(
            String method,
            List<String> typeNames,
            List<JavaType> types,
            @Nullable Object[] arguments,
            Duration callbackLife) {
        @Nullable Object[] values = Arrays.copyOf(arguments, arguments.length, Object[].class);
        boolean lends = false;
        for (int i = 0; i < values.length; i++) {
            Object value = values[i];
            if (value != null && Signature.isCallback(types.get(i).getRawClass())) {
                listen();
                values[i] = callbacks.lend(
                        new Callee(
                                value,
                                codec.signaturesOf(types.get(i)).stream()
                                        .filter(Signature::canBeQueued)
                                        .toList()),
                        callbackLife);
                lends = true;
            }
        }
        Message.Builder call = codec.write(method, typeNames, types, values);
        return lends ? call.replyTo(token).attribute(CALLBACK_MILLIS, callbackLife.toMillis()) : call;
    }

    private Mailbox mailboxOf(String user, String clientToken) {
        return mailboxes.apply(user + "/callbacks/" + clientToken);
    }

    private synchronized void listen() {
        if (!listening) {
            mailboxOf(ownUser.get(), token).reader().keepAlive().consume(this::callBack);
            listening = true;
        }
    }

    /** An answer is given once: there is nobody to give it up to. */
    private void callBack(Job answer) {
        try {
            Callee callee = callbacks
                    .find(answer.message().integer(CALLBACK))
                    .orElseThrow(() -> ErrorCode.TIMEOUT.because(
                            "Its callback has lapsed. Give the proxy a longer callback life."));
            prepare(callee, answer).make();
        } catch (Exception | Error e) {
            LOG.warn(
                    "An answer from {} to a queued call has failed.",
                    Printable.quote(answer.sender().name()),
                    e);
        }
    }

    public JobListener listener(List<Class<?>> types, Object consumer) {
        Callee callee = new Callee(
                consumer,
                types.stream()
                        .flatMap(type -> codec.signaturesOf(codec.typeOf(type)).stream())
                        .toList());
        return job -> {
            Callee.Call call;
            try {
                call = prepare(callee, job);
            } catch (WaypostException never) {
                LOG.warn(
                        "A call from {} is a dead letter. {}",
                        Printable.quote(job.sender().name()),
                        Printable.escape(never.getMessage()));
                job.reject(never.getMessage());
                return;
            }
            call.make();
        };
    }

    private Callee.Call prepare(Callee callee, Job job) {
        return callee.prepare(job.message(), codec, (type, number) -> {
            Message call = job.message();
            Mailbox producer = mailboxOf(
                    Located.owner(job.sender()),
                    call.replyTo().filter(text -> text.matches("[\\w-]+")).orElse("unknown"));
            Duration life = call.has(CALLBACK_MILLIS)
                    ? Duration.ofMillis(Math.max(1, call.integer(CALLBACK_MILLIS)))
                    : USUAL_CALLBACK_LIFE;
            return proxy(
                    type,
                    life,
                    answer -> producer.tell(answer.attribute(CALLBACK, number).build(), PutOption.timeToLive(life)));
        });
    }
}
