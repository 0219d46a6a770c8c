package io.waypost.topic;

import io.waypost.ErrorCode;
import io.waypost.WaypostException;
import io.waypost.text.Printable;
import java.util.Arrays;
import java.util.List;

/** Levels joined by {@code /}, where {@code +} stands for one level and a final {@code #} for any number, even none. */
public record TopicPattern(String text) {

    static final String ONE = "+";
    static final String REST = "#";

    public TopicPattern {
        if (text.isEmpty()) {
            throw ErrorCode.INVALID.because("A topic pattern cannot be empty.");
        }
        if (text.indexOf('\0') >= 0) {
            throw invalid(text, "it holds a NUL character");
        }
        List<String> levels = split(text);
        for (int i = 0; i < levels.size(); i++) {
            String level = levels.get(i);
            if (level.length() > 1 && (level.contains(ONE) || level.contains(REST))) {
                throw invalid(text, "+ and # must each be a whole level");
            }
            if (level.equals(REST) && i < levels.size() - 1) {
                throw invalid(text, "# must be the last level");
            }
        }
    }

    private static WaypostException invalid(String text, String cause) {
        return ErrorCode.INVALID.because("%s is not a topic pattern: %s.".formatted(Printable.quote(text), cause));
    }

    private static List<String> split(String text) {
        return Arrays.asList(text.split("/", -1));
    }

    public List<String> levels() {
        return split(text);
    }

    public boolean hasWildcard() {
        return text.contains(ONE) || text.contains(REST);
    }

    /** Whether this matches every topic that the other does. Given a plain topic, that is whether this matches it. */
    public boolean covers(TopicPattern other) {
        if (isReserved() != other.isReserved()) {
            return false;
        }
        List<String> mine = levels();
        List<String> theirs = other.levels();
        for (int i = 0; i < mine.size(); i++) {
            if (mine.get(i).equals(REST)) {
                return true;
            }
            if (i == theirs.size() || theirs.get(i).equals(REST)) {
                return false;
            }
            if (!mine.get(i).equals(ONE) && !mine.get(i).equals(theirs.get(i))) {
                return false;
            }
        }
        return mine.size() == theirs.size();
    }

    /** Whether some topic matches both. */
    public boolean overlaps(TopicPattern other) {
        if (isReserved() != other.isReserved()) {
            return false;
        }
        List<String> mine = levels();
        List<String> theirs = other.levels();
        int shared = Math.min(mine.size(), theirs.size());
        for (int i = 0; i < shared; i++) {
            if (mine.get(i).equals(REST) || theirs.get(i).equals(REST)) {
                return true;
            }
            if (!mine.get(i).equals(ONE)
                    && !theirs.get(i).equals(ONE)
                    && !mine.get(i).equals(theirs.get(i))) {
                return false;
            }
        }
        List<String> longer = mine.size() > shared ? mine : theirs;
        return longer.size() == shared || longer.get(shared).equals(REST);
    }

    private boolean isReserved() {
        return text.startsWith("$");
    }

    @Override
    public String toString() {
        return text;
    }
}
