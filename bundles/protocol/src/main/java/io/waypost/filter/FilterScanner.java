package io.waypost.filter;

import io.waypost.ErrorCode;
import io.waypost.WaypostException;
import io.waypost.text.Printable;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A place in a filter's text. Each method that takes something passes over the space before it. */
final class FilterScanner {

    private static final Pattern NUMBER = Pattern.compile("[+-]?(\\d++(\\.\\d*+)?|\\.\\d++)([eE][+-]?\\d++)?");
    private static final int BYTE_ORDER_MARK = 0xFEFF;

    private final String text;
    private int position;

    FilterScanner(String text) {
        this.text = text;
    }

    static boolean isNameStart(int character) {
        return Character.isLetter(character) || character == '_' || character == '$' || character == '@';
    }

    static boolean isNamePart(int character) {
        int type = Character.getType(character);
        return isNameStart(character)
                || Character.isDigit(character)
                || character == '-'
                || type == Character.NON_SPACING_MARK
                || type == Character.COMBINING_SPACING_MARK;
    }

    /** Returns where the next thing starts. */
    int skipSpace() {
        while (Character.isWhitespace(peek()) || Character.isSpaceChar(peek()) || peek() == BYTE_ORDER_MARK) {
            position++;
        }
        return position;
    }

    boolean isAtEnd() {
        return skipSpace() == text.length();
    }

    /** The very next character, or 0 at the end. */
    int peek() {
        return position < text.length() ? text.codePointAt(position) : 0;
    }

    boolean take(String symbol) {
        skipSpace();
        return takeAdjacent(symbol);
    }

    boolean takeAdjacent(String symbol) {
        boolean found = text.regionMatches(true, position, symbol, 0, symbol.length());
        position += found ? symbol.length() : 0;
        return found;
    }

    /** Takes a whole word, in any case. */
    boolean takeWord(String word) {
        int start = skipSpace();
        if (takeAdjacent(word) && !isNamePart(peek())) {
            return true;
        }
        position = start;
        return false;
    }

    /** Takes what is adjacent, which may be nothing. */
    String takeName() {
        int start = position;
        while (isNamePart(peek())) {
            position += Character.charCount(peek());
        }
        return text.substring(start, position);
    }

    /** Takes what the adjacent quotation mark encloses. Within it the mark is doubled, and nothing else is special. */
    String takeQuoted() {
        int start = position;
        String mark = text.substring(start, start + 1);
        do {
            position = text.indexOf(mark, position + 1) + 1;
            if (position == 0) {
                throw mistake(start, "the quotation that starts here has no closing " + mark);
            }
        } while (text.startsWith(mark, position));
        String content = text.substring(start + 1, position - 1).replace(mark + mark, mark);
        if (content.codePoints().anyMatch(character -> Character.getType(character) == Character.SURROGATE)) {
            throw mistake(start, "the quotation holds half of a surrogate pair");
        }
        return content;
    }

    /** Returns null if there is none, or if it runs on, as a date or a version does. */
    @Nullable
    String takeNumber() {
        int start = skipSpace();
        Matcher number = NUMBER.matcher(text).region(start, text.length());
        if (number.lookingAt()) {
            position = number.end();
            if (!isNamePart(peek()) && peek() != '.') {
                return number.group();
            }
        }
        position = start;
        return null;
    }

    WaypostException expected(String what) {
        return expected(skipSpace(), what);
    }

    WaypostException expected(int index, String what) {
        position = index;
        if (index == text.length()) {
            return mistake(index, "expected %s, but the filter ends".formatted(what));
        }
        do {
            position += Character.charCount(peek());
        } while (position < text.length() && !Character.isWhitespace(peek()));
        return mistake(
                index, "expected %s, but found %s".formatted(what, Printable.quote(text.substring(index, position))));
    }

    WaypostException mistake(int index, String cause) {
        int lineStart = text.lastIndexOf('\n', index - 1) + 1;
        long line =
                text.chars().limit(index).filter(character -> character == '\n').count() + 1;
        return ErrorCode.INVALID.because("Bad filter at %scolumn %d: %s."
                .formatted(line > 1 ? "line " + line + ", " : "", text.codePointCount(lineStart, index) + 1, cause));
    }
}
