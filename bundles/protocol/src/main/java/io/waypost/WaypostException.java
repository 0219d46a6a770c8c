package io.waypost;

import io.waypost.message.Message;
import io.waypost.text.Printable;
import java.nio.charset.CharacterCodingException;
import java.nio.file.AccessDeniedException;
import java.nio.file.NoSuchFileException;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutionException;
import org.jspecify.annotations.Nullable;

/** A failure, with a code for programs and a sentence for people. Made by {@link ErrorCode#because}. */
public final class WaypostException extends RuntimeException {

    private static final long serialVersionUID = 1L;

    private final ErrorCode code;
    private final String sentence;
    private final transient @Nullable Message original;

    WaypostException(ErrorCode code, String sentence, @Nullable Throwable cause, @Nullable Message original) {
        super(sentence, cause);
        this.code = code;
        this.sentence = sentence;
        this.original = original;
    }

    /** Finds the Waypost failure behind a future's wrapper, or describes any other failure under the given code. */
    public static WaypostException from(Throwable failure, ErrorCode otherwise) {
        Throwable cause = failure.getCause();
        if (cause != null && (failure instanceof CompletionException || failure instanceof ExecutionException)) {
            return from(cause, otherwise);
        }
        return failure instanceof WaypostException known ? known : otherwise.because(describe(failure), failure);
    }

    /** Says in a few words what went wrong, also for the JDK's exceptions whose message is a bare path. */
    public static String describe(Throwable failure) {
        if (failure instanceof NoSuchFileException) {
            return "no such file";
        }
        if (failure instanceof AccessDeniedException) {
            return "permission denied";
        }
        if (failure instanceof CharacterCodingException) {
            return "it is not UTF-8 text";
        }
        return Objects.requireNonNullElse(
                failure.getMessage(), failure.getClass().getSimpleName());
    }

    /** Describes the innermost cause, safe to log. */
    public static String describeRoot(Throwable failure) {
        return failure.getCause() == null ? Printable.escape(describe(failure)) : describeRoot(failure.getCause());
    }

    public ErrorCode code() {
        return code;
    }

    /** The message that the hub sent back with its refusal, as it does for an action or an addressed message. */
    public Optional<Message> original() {
        return Optional.ofNullable(original);
    }

    /** The same failure, holding the message that was refused. */
    public WaypostException withOriginal(Message refused) {
        return new WaypostException(code, sentence, getCause(), refused);
    }

    /** The same failure, with the stack of the caller who now meets it. */
    public WaypostException again() {
        return new WaypostException(code, sentence, this, original);
    }

    @Override
    public String getMessage() {
        return sentence;
    }
}
