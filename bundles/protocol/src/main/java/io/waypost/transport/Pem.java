package io.waypost.transport;

import io.waypost.ErrorCode;
import io.waypost.WaypostException;
import io.waypost.text.TextFiles;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.KeyStore;
import java.security.PrivateKey;
import java.security.PublicKey;
import java.security.Signature;
import java.security.cert.Certificate;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;
import java.security.spec.InvalidKeySpecException;
import java.security.spec.PKCS8EncodedKeySpec;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.net.ssl.KeyManager;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManager;
import javax.net.ssl.TrustManagerFactory;
import org.jspecify.annotations.Nullable;

/** Turns PEM files into what the JDK's TLS needs. */
public final class Pem {

    private static final Pattern CERTIFICATE = block("CERTIFICATE");
    private static final Pattern PRIVATE_KEY = block("PRIVATE KEY");
    private static final char[] NO_PASSWORD = {};

    private Pem() {}

    private static Pattern block(String label) {
        return Pattern.compile("-----BEGIN %1$s-----([^-]*)-----END %1$s-----".formatted(label));
    }

    public static String encode(String label, byte[] der) {
        String base64 = Base64.getMimeEncoder(64, new byte[] {'\n'}).encodeToString(der);
        return "-----BEGIN " + label + "-----\n" + base64 + "\n-----END " + label + "-----\n";
    }

    public static String encode(X509Certificate certificate) {
        try {
            return encode("CERTIFICATE", certificate.getEncoded());
        } catch (CertificateException e) {
            throw ErrorCode.CONFIGURATION.because("A certificate cannot be encoded.", e);
        }
    }

    public static List<X509Certificate> certificates(Path file) {
        return certificates(TextFiles.read(file), file.toString());
    }

    /** {@code file} is what an error calls the text. */
    public static List<X509Certificate> certificates(String text, String file) {
        List<X509Certificate> certificates = new ArrayList<>();
        Matcher blocks = CERTIFICATE.matcher(text);
        try {
            while (blocks.find()) {
                InputStream der =
                        new ByteArrayInputStream(Base64.getMimeDecoder().decode(blocks.group(1)));
                certificates.add((X509Certificate)
                        CertificateFactory.getInstance("X.509").generateCertificate(der));
            }
        } catch (CertificateException | IllegalArgumentException e) {
            throw ErrorCode.CONFIGURATION.because("%s holds a damaged certificate.".formatted(file), e);
        }
        if (certificates.isEmpty()) {
            throw ErrorCode.CONFIGURATION.because("%s holds no PEM certificate.".formatted(file));
        }
        return certificates;
    }

    /** Reads an unencrypted PKCS #8 key, and checks that it belongs to the public one. */
    public static PrivateKey privateKey(Path file, PublicKey owner) {
        Matcher block = PRIVATE_KEY.matcher(TextFiles.read(file));
        if (!block.find()) {
            throw ErrorCode.CONFIGURATION.because(
                    "%s holds no \"BEGIN PRIVATE KEY\" block. Convert the key with: openssl pkcs8 -topk8 -nocrypt"
                            .formatted(file));
        }
        try {
            return privateKey(Base64.getMimeDecoder().decode(block.group(1)), owner, file);
        } catch (IllegalArgumentException e) {
            throw ErrorCode.CONFIGURATION.because("%s holds a damaged key.".formatted(file), e);
        }
    }

    /** Does the same for PKCS #8 bytes that came from that file. */
    public static PrivateKey privateKey(byte[] der, PublicKey owner, Path file) {
        try {
            PrivateKey key = KeyFactory.getInstance(owner.getAlgorithm()).generatePrivate(new PKCS8EncodedKeySpec(der));
            checkPair(key, owner);
            return key;
        } catch (GeneralSecurityException e) {
            throw ErrorCode.CONFIGURATION.because(
                    "The key in %s does not belong to the certificate or public key that it is used with."
                            .formatted(file),
                    e);
        }
    }

    private static void checkPair(PrivateKey key, PublicKey owner) throws GeneralSecurityException {
        Signature signature = Signature.getInstance(
                switch (owner.getAlgorithm()) {
                    case "RSA" -> "SHA256withRSA";
                    case "EC" -> "SHA256withECDSA";
                    default -> owner.getAlgorithm();
                });
        signature.initSign(key);
        signature.update(owner.getEncoded());
        byte[] proof = signature.sign();
        signature.initVerify(owner);
        signature.update(owner.getEncoded());
        if (!signature.verify(proof)) {
            throw new InvalidKeySpecException("The keys are not a pair.");
        }
    }

    /** A certificate chain, leaf first, and its key. The two may be one file. */
    public record Credentials(Path certificate, Path key) {}

    /**
     * Makes the context of one side.
     *
     * @param own what this side shows, if anything
     * @param trusted the authorities that it accepts, or null for the JDK's
     */
    public static SSLContext context(@Nullable Credentials own, @Nullable Path trusted) {
        return contextTrusting(own, trusted == null ? null : certificates(trusted));
    }

    /** The same, with authorities that have been read. */
    public static SSLContext contextTrusting(@Nullable Credentials own, @Nullable List<X509Certificate> trusted) {
        try {
            SSLContext context = SSLContext.getInstance("TLS");
            context.init(own == null ? null : keyManagers(own), trusted == null ? null : trustManagers(trusted), null);
            return context;
        } catch (GeneralSecurityException | IOException e) {
            throw ErrorCode.CONFIGURATION.because("Cannot set up TLS: %s.".formatted(WaypostException.describe(e)), e);
        }
    }

    private static KeyManager[] keyManagers(Credentials own) throws GeneralSecurityException, IOException {
        List<X509Certificate> chain = certificates(own.certificate());
        KeyStore store = emptyStore();
        store.setKeyEntry(
                "own",
                privateKey(own.key(), chain.getFirst().getPublicKey()),
                NO_PASSWORD,
                chain.toArray(Certificate[]::new));
        KeyManagerFactory factory = KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
        factory.init(store, NO_PASSWORD);
        return factory.getKeyManagers();
    }

    private static TrustManager[] trustManagers(List<X509Certificate> trusted)
            throws GeneralSecurityException, IOException {
        KeyStore store = emptyStore();
        for (X509Certificate authority : trusted) {
            store.setCertificateEntry("authority-" + store.size(), authority);
        }
        TrustManagerFactory factory = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
        factory.init(store);
        return factory.getTrustManagers();
    }

    private static KeyStore emptyStore() throws GeneralSecurityException, IOException {
        KeyStore store = KeyStore.getInstance("PKCS12");
        store.load(null, null);
        return store;
    }
}
