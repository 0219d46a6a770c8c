package io.waypost.client.internal.calls;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JavaType;
import io.waypost.ErrorCode;
import io.waypost.message.Message;
import io.waypost.text.Printable;
import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ExecutionException;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/** An object, and those of its methods that calls may name. Any thread may call it. */
record Callee(Object target, List<Signature> signatures) {

    /** A call that is ready to be made. */
    @SuppressWarnings("ArrayRecordComponent") // Calls are never compared.
    record Call(
            Object target, Signature signature, @Nullable Object[] arguments) {

        /** Throws what the method does, and waits for a future that it returns. */
        void make() throws Exception {
            try {
                if (signature.method().invoke(target, arguments) instanceof CompletionStage<?> later) {
                    later.toCompletableFuture().get();
                }
            } catch (InvocationTargetException | ExecutionException e) {
                if (e.getCause() instanceof Error error) {
                    throw error;
                }
                throw e.getCause() instanceof Exception thrown ? thrown : e;
            }
        }
    }

    /** Fails, having called nothing, unless exactly one method fits best. */
    Call prepare(Message message, CallCodec codec, BiFunction<JavaType, Long, Object> callbacks) {
        if (!message.has(CallCodec.METHOD)) {
            throw ErrorCode.INVALID.because("The message is not a call: it has no attribute \"method\".");
        }
        String name = message.string(CallCodec.METHOD);
        List<String> typeNames = message.has(CallCodec.TYPES) ? message.list(CallCodec.TYPES, String.class) : List.of();
        List<Signature> named = signatures.stream()
                .filter(signature -> signature.method().getName().equals(name))
                .toList();
        if (named.isEmpty()) {
            throw ErrorCode.INVALID.because(
                    "The consumer's interface has no method %s.".formatted(Printable.quote(name)));
        }
        Optional<Signature> exact = named.stream()
                .filter(signature ->
                        !typeNames.isEmpty() && signature.typeNames().equals(typeNames))
                .findFirst();
        List<Call> fitting = new ArrayList<>();
        List<String> misfits = new ArrayList<>();
        for (Signature signature : exact.map(List::of).orElse(named)) {
            try {
                if (exact.isEmpty() && !signature.isMeantBy(typeNames)) {
                    throw new IOException("the call has " + typeNames);
                }
                fitting.add(new Call(target, signature, codec.read(message, signature, callbacks)));
            } catch (IOException e) {
                misfits.add("%s: %s"
                        .formatted(
                                signature,
                                e instanceof JsonProcessingException json
                                        ? json.getOriginalMessage()
                                        : e.getMessage()));
            }
        }
        if (fitting.isEmpty()) {
            throw ErrorCode.INVALID.because("The arguments do not fit %s.".formatted(String.join("; or ", misfits)));
        }
        return fitting.size() == 1 ? fitting.getFirst() : likeliest(fitting, typeNames);
    }

    private static Call likeliest(List<Call> fitting, List<String> typeNames) {
        long best = fitting.stream()
                .mapToLong(call -> call.signature.likenessTo(typeNames))
                .max()
                .orElseThrow();
        List<Call> equal = fitting.stream()
                .filter(call -> call.signature.likenessTo(typeNames) == best)
                .toList();
        if (equal.stream().map(call -> call.signature.typeNames()).distinct().count() > 1) {
            throw ErrorCode.INVALID.because("The arguments fit each of %s equally. Call through a typed proxy."
                    .formatted(equal.stream().map(Call::signature).toList()));
        }
        return equal.getFirst();
    }
}
