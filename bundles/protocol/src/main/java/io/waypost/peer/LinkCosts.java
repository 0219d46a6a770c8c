package io.waypost.peer;

import io.waypost.ErrorCode;
import io.waypost.text.Printable;

/** What a link between hubs may cost. Messages take the way whose costs add up to the least. */
public final class LinkCosts {

    public static final int USUAL = 1;
    public static final int MOST = 1_000_000;

    private LinkCosts() {}

    public static int check(long cost) {
        return parse(Long.toString(cost));
    }

    public static int parse(String text) {
        if (!text.matches("[0-9]{1,7}") || Integer.parseInt(text) < 1 || Integer.parseInt(text) > MOST) {
            throw ErrorCode.INVALID.because(
                    "%s is not a cost, which is a whole number from 1 to %d.".formatted(Printable.quote(text), MOST));
        }
        return Integer.parseInt(text);
    }
}
