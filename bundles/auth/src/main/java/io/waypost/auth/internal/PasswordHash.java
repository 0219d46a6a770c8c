package io.waypost.auth.internal;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.waypost.ErrorCode;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.security.SecureRandom;
import java.util.Base64;
import java.util.List;
import java.util.regex.Pattern;
import javax.crypto.SecretKeyFactory;
import javax.crypto.spec.PBEKeySpec;

/** A salted PBKDF2 hash, as text: {@code pbkdf2-sha512:ITERATIONS:SALT:HASH}, the last two in Base64. */
record PasswordHash(String text) {

    private static final Pattern FORM =
            Pattern.compile("pbkdf2-sha512:[1-9]\\d{0,7}:[A-Za-z0-9+/]{22}==:[A-Za-z0-9+/]{43}=");
    private static final SecureRandom RANDOM = new SecureRandom();

    PasswordHash {
        if (!FORM.matcher(text).matches()) {
            throw ErrorCode.INVALID.because(
                    "The second word is not a password hash. Set passwords with waypost:user-add and waypost:user-password.");
        }
    }

    static PasswordHash of(String password, int iterations) {
        byte[] salt = new byte[16];
        RANDOM.nextBytes(salt);
        return derive(password, iterations, salt);
    }

    boolean matches(String password) {
        List<String> parts = List.of(text.split(":"));
        PasswordHash other = derive(
                password, Integer.parseInt(parts.get(1)), Base64.getDecoder().decode(parts.get(2)));
        return MessageDigest.isEqual(text.getBytes(US_ASCII), other.text.getBytes(US_ASCII));
    }

    private static PasswordHash derive(String password, int iterations, byte[] salt) {
        try {
            byte[] hash = SecretKeyFactory.getInstance("PBKDF2WithHmacSHA512")
                    .generateSecret(new PBEKeySpec(password.toCharArray(), salt, iterations, 256))
                    .getEncoded();
            Base64.Encoder base64 = Base64.getEncoder();
            return new PasswordHash("pbkdf2-sha512:" + iterations + ":" + base64.encodeToString(salt) + ":"
                    + base64.encodeToString(hash));
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("This JDK has no PBKDF2.", e);
        }
    }
}
