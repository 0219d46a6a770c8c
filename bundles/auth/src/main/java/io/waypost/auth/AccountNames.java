package io.waypost.auth;

import io.waypost.ErrorCode;
import io.waypost.dispatcher.access.Principal;
import io.waypost.text.Printable;
import java.security.SecureRandom;
import java.util.HexFormat;
import java.util.Locale;
import java.util.regex.Pattern;

/** What users, roles and passwords may look like. */
public final class AccountNames {

    private static final Pattern USER = Pattern.compile("[\\p{L}\\p{N}_][\\p{L}\\p{M}\\p{N}_.-]{0,99}");
    private static final Pattern ROLE = Pattern.compile("(bundle:)?" + USER.pattern());
    private static final int LONGEST_PASSWORD = 512;
    private static final SecureRandom RANDOM = new SecureRandom();

    private AccountNames() {}

    /** A name is one topic level, and cannot be taken for a bundle or for another hub's user. */
    public static void checkUser(String name) {
        if (!USER.matcher(name).matches()) {
            throw ErrorCode.INVALID.because(
                    "%s cannot be a user's name. Use up to 100 letters, digits, dots, dashes and underscores."
                            .formatted(Printable.quote(name)));
        }
        if (name.equals(Principal.ANONYMOUS)) {
            throw ErrorCode.INVALID.because("The name anonymous is kept for clients that do not log in.");
        }
    }

    /** Checks a role and returns it in lower case, so that a rule cannot miss its role by a capital letter. */
    public static String role(String name) {
        if (!ROLE.matcher(name.toLowerCase(Locale.ROOT)).matches()) {
            throw ErrorCode.INVALID.because("%s cannot be a role. Use letters, digits, dots, dashes and underscores."
                    .formatted(Printable.quote(name)));
        }
        return name.toLowerCase(Locale.ROOT);
    }

    public static void checkPassword(String password) {
        if (password.isEmpty() || password.length() > LONGEST_PASSWORD) {
            throw ErrorCode.INVALID.because("A password must have 1 to %d characters.".formatted(LONGEST_PASSWORD));
        }
    }

    /** 128 random bits, as text that no shell or spreadsheet alters. */
    public static String randomPassword() {
        byte[] bits = new byte[16];
        RANDOM.nextBytes(bits);
        return "wp" + HexFormat.of().formatHex(bits);
    }
}
