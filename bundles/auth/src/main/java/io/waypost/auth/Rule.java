package io.waypost.auth;

import io.waypost.ErrorCode;
import io.waypost.dispatcher.access.Operation;
import io.waypost.text.Printable;
import io.waypost.topic.TopicPattern;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Allows or denies an action to a role, on the names that a pattern matches.
 *
 * @param action an {@link Operation}'s keyword, or {@code *} for all
 * @param pattern a topic pattern in which a level may be {@code ${user}}
 */
public record Rule(boolean allows, String role, String action, String pattern) {

    public static final String USER = "${user}";

    private static final String EVERY_ACTION = "*";
    private static final Pattern LINE = Pattern.compile("(?U)(\\S+)\\s+(\\S+)\\s+(\\S+)\\s+(?:\"(.*)\"|'(.*)'|(\\S+))");

    public Rule {
        role = AccountNames.role(role);
        action = action.equals(EVERY_ACTION) ? action : operation(action).keyword();
        for (String level : new TopicPattern(pattern).levels()) {
            if (!level.equals(USER) && (level.contains("${") || level.equalsIgnoreCase("$user"))) {
                throw ErrorCode.INVALID.because("In %s, the only variable is ${user}, and it must be a whole level."
                        .formatted(Printable.quote(pattern)));
            }
            if (level.contains("*") || level.equals(">")) {
                throw ErrorCode.INVALID.because(
                        "In %s, write + for one level or # for any number. No wildcard stands for part of a level."
                                .formatted(Printable.quote(pattern)));
            }
        }
        if (!Printable.escape(pattern).equals(pattern) || pattern.matches("[\"'\u2018\u201c].*")) {
            throw ErrorCode.INVALID.because(
                    "%s holds an invisible character or a stray quotation mark.".formatted(Printable.quote(pattern)));
        }
    }

    /** Makes a rule whose effect is the word {@code allow} or {@code deny}. */
    public static Rule of(String effect, String role, String action, String pattern) {
        if (!effect.equalsIgnoreCase("allow") && !effect.equalsIgnoreCase("deny")) {
            throw ErrorCode.INVALID.because(
                    "A rule starts with allow or deny, not %s.".formatted(Printable.quote(effect)));
        }
        return new Rule(effect.equalsIgnoreCase("allow"), role, action, pattern);
    }

    /** Reads what {@link #toString} writes. */
    public static Rule parse(String line) {
        Matcher words = LINE.matcher(line);
        if (!words.matches()) {
            throw ErrorCode.INVALID.because(
                    "A rule is four words: allow|deny ROLE ACTION PATTERN. A comment needs a line of its own.");
        }
        String pattern = Stream.of(words.group(4), words.group(5), words.group(6))
                .filter(Objects::nonNull)
                .findFirst()
                .orElseThrow();
        return of(words.group(1), words.group(2), words.group(3), pattern);
    }

    public static Operation operation(String keyword) {
        return Stream.of(Operation.values())
                .filter(operation -> operation.keyword().equalsIgnoreCase(keyword))
                .findFirst()
                .orElseThrow(() -> ErrorCode.INVALID.because("%s is not an action. There are: %s."
                        .formatted(
                                Printable.quote(keyword),
                                Stream.of(Operation.values())
                                        .map(Operation::keyword)
                                        .collect(Collectors.joining(", ")))));
    }

    public boolean concerns(Operation operation) {
        return action.equals(EVERY_ACTION) || action.equals(operation.keyword());
    }

    public String effect() {
        return allows ? "allow" : "deny";
    }

    @Override
    public String toString() {
        return String.join(" ", effect(), role, action, pattern.matches("(?U)\\S+") ? pattern : '"' + pattern + '"');
    }
}
