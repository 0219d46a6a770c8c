package io.waypost.client.internal.calls;

import com.fasterxml.jackson.databind.JavaType;
import com.fasterxml.jackson.databind.type.TypeFactory;
import io.waypost.ErrorCode;
import java.lang.invoke.MethodType;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.ParameterizedType;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A method of an interface that can be called through a queue.
 *
 * @param typeNames of its parameters, as a call carries them to tell overloads apart
 */
record Signature(Method method, List<JavaType> parameters, List<String> typeNames) {

    /** All but the static ones and those that every object has. */
    static List<Signature> allOf(JavaType type, TypeFactory types) {
        if (!type.isInterface()) {
            throw ErrorCode.INVALID.because(
                    "%s is not an interface.".formatted(type.getRawClass().getName()));
        }
        return Stream.of(type.getRawClass().getMethods())
                .filter(method ->
                        !Modifier.isStatic(method.getModifiers()) && !method.isBridge() && !isOfObject(method))
                .map(method -> of(method, type.findSuperType(method.getDeclaringClass()), types))
                .toList();
    }

    private static Signature of(Method method, JavaType declarer, TypeFactory types) {
        List<JavaType> parameters = Stream.of(method.getGenericParameterTypes())
                .map(parameter -> types.resolveMemberType(parameter, declarer.getBindings()))
                .toList();
        // The interface may be private to its package.
        method.trySetAccessible();
        return new Signature(
                method,
                parameters,
                parameters.stream()
                        .map(parameter -> parameter.getRawClass().getTypeName())
                        .toList());
    }

    static boolean isOfObject(Method method) {
        return Stream.of(Object.class.getMethods())
                .anyMatch(own -> own.getName().equals(method.getName())
                        && Arrays.equals(own.getParameterTypes(), method.getParameterTypes()));
    }

    /** Whether it is an interface whose methods only take, so that an object of it stands for its caller. */
    static boolean isCallback(Class<?> type) {
        if (!type.isInterface() || type.isSealed()) {
            return false;
        }
        List<Method> methods = Stream.of(type.getMethods())
                .filter(method -> Modifier.isAbstract(method.getModifiers()) && !isOfObject(method))
                .toList();
        return !methods.isEmpty() && methods.stream().allMatch(method -> method.getReturnType() == void.class);
    }

    /** Whether a caller can do without the consumer's result. */
    boolean canBeQueued() {
        return method.getReturnType() == void.class || returnsFuture();
    }

    boolean returnsFuture() {
        return method.getGenericReturnType() instanceof ParameterizedType future
                && (future.getRawType() == CompletableFuture.class || future.getRawType() == CompletionStage.class)
                && future.getActualTypeArguments()[0] == Void.class;
    }

    /** JSON does not tell one record or enum from another of the same shape, but the names that a call carries do. */
    boolean isMeantBy(List<String> names) {
        return IntStream.range(0, Math.min(names.size(), parameters.size())).allMatch(i -> {
            Class<?> own = parameters.get(i).getRawClass();
            return names.get(i).matches("java\\..*|[a-z]+(\\[])*")
                    || own == Object.class
                    || own.isInterface()
                    || (Modifier.isAbstract(own.getModifiers())
                            && !own.isPrimitive()
                            && !own.isArray()
                            && !own.isEnum())
                    || names.get(i).replaceFirst(".*[.$]", "").equals(own.getSimpleName());
        });
    }

    /** How many of those names are its parameters', boxed or not. */
    long likenessTo(List<String> names) {
        return IntStream.range(0, Math.min(names.size(), parameters.size()))
                .filter(i -> names.get(i).equals(typeNames.get(i))
                        || names.get(i)
                                .equals(MethodType.methodType(parameters.get(i).getRawClass())
                                        .wrap()
                                        .returnType()
                                        .getTypeName()))
                .count();
    }

    @Override
    public String toString() {
        return "%s(%s)".formatted(method.getName(), String.join(", ", typeNames));
    }
}
