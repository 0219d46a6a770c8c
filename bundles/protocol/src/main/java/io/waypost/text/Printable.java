package io.waypost.text;

/** Makes other people's text safe for a log line or a terminal. */
public final class Printable {

    private static final int LONGEST_QUOTATION = 200;

    private Printable() {}

    /** Replaces control and invisible formatting characters with escapes. */
    public static String escape(String text) {
        StringBuilder escaped = new StringBuilder(text.length());
        text.codePoints().forEach(character -> {
            switch (Character.getType(character)) {
                case Character.CONTROL,
                        Character.FORMAT,
                        Character.SURROGATE,
                        Character.LINE_SEPARATOR,
                        Character.PARAGRAPH_SEPARATOR -> escaped.append("\\u%04x".formatted(character));
                default -> escaped.appendCodePoint(character);
            }
        });
        return escaped.toString();
    }

    /** Cuts text that is too long for a sentence. */
    public static String shorten(String text) {
        return text.codePointCount(0, text.length()) > LONGEST_QUOTATION
                ? text.substring(0, text.offsetByCodePoints(0, LONGEST_QUOTATION)) + "..."
                : text;
    }

    /** Escapes, shortens and puts in double quotes. */
    public static String quote(String text) {
        return '"' + escape(shorten(text)).replace("\"", "\\\"") + '"';
    }
}
