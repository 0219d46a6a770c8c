package io.waypost.shell.internal;

import io.waypost.ErrorCode;
import io.waypost.WaypostException;
import io.waypost.text.TextFiles;
import io.waypost.transport.Pem;
import io.waypost.wire.Installation;
import java.io.IOException;
import java.io.StringReader;
import java.math.BigInteger;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.PrivateKey;
import java.security.PublicKey;
import java.security.SecureRandom;
import java.security.cert.CertificateException;
import java.security.cert.X509Certificate;
import java.security.spec.ECGenParameterSpec;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.Date;
import java.util.List;
import java.util.UUID;
import org.bouncycastle.asn1.pkcs.PrivateKeyInfo;
import org.bouncycastle.asn1.x500.X500Name;
import org.bouncycastle.asn1.x500.X500NameBuilder;
import org.bouncycastle.asn1.x500.style.BCStyle;
import org.bouncycastle.asn1.x509.BasicConstraints;
import org.bouncycastle.asn1.x509.ExtendedKeyUsage;
import org.bouncycastle.asn1.x509.Extension;
import org.bouncycastle.asn1.x509.GeneralName;
import org.bouncycastle.asn1.x509.GeneralNames;
import org.bouncycastle.asn1.x509.KeyPurposeId;
import org.bouncycastle.asn1.x509.KeyUsage;
import org.bouncycastle.cert.X509v3CertificateBuilder;
import org.bouncycastle.cert.jcajce.JcaX509ExtensionUtils;
import org.bouncycastle.cert.jcajce.JcaX509v3CertificateBuilder;
import org.bouncycastle.openssl.PEMKeyPair;
import org.bouncycastle.openssl.PEMParser;
import org.bouncycastle.operator.OperatorCreationException;
import org.bouncycastle.operator.jcajce.JcaContentSignerBuilder;
import org.bouncycastle.util.IPAddress;

/** Makes or imports the hub's certificate, as the text of one PEM file that holds the key and then the chain. */
final class Certificates {

    private static final Duration AUTHORITY_LIFE = Duration.ofDays(20 * 365);

    /** The longest that every common client accepts. */
    private static final Duration SERVER_LIFE = Duration.ofDays(825);

    private static final String KEY = "PRIVATE KEY";
    private static final String CERTIFICATE = "CERTIFICATE";

    private Certificates() {}

    /** Signs with the hub's own authority, which is made once, so that a renewal needs no change at the clients. */
    static String issue(Installation installation, List<String> hosts) throws IOException {
        Path authorityFile = installation.certificateAuthority();
        Path authorityKey = installation.etc().resolve("waypost-ca.key");
        try {
            if (Files.notExists(authorityFile)) {
                makeAuthority(authorityFile, authorityKey);
            }
            X509Certificate authority = Pem.certificates(authorityFile).getFirst();
            KeyPair keys = generateKeys();
            X500Name issuer =
                    X500Name.getInstance(authority.getSubjectX500Principal().getEncoded());
            GeneralName[] names = hosts.stream()
                    .map(host -> new GeneralName(
                            IPAddress.isValid(host) ? GeneralName.iPAddress : GeneralName.dNSName, host))
                    .toArray(GeneralName[]::new);
            X509v3CertificateBuilder server = start(issuer, name("Waypost hub"), keys.getPublic(), SERVER_LIFE)
                    .addExtension(
                            Extension.authorityKeyIdentifier,
                            false,
                            new JcaX509ExtensionUtils().createAuthorityKeyIdentifier(authority.getPublicKey()))
                    .addExtension(
                            Extension.extendedKeyUsage, false, new ExtendedKeyUsage(KeyPurposeId.id_kp_serverAuth))
                    .addExtension(Extension.subjectAlternativeName, false, new GeneralNames(names));
            return Pem.encode(KEY, keys.getPrivate().getEncoded())
                    + sign(server, Pem.privateKey(authorityKey, authority.getPublicKey()));
        } catch (GeneralSecurityException | OperatorCreationException e) {
            throw ErrorCode.FAILED.because("Cannot make a certificate: %s.".formatted(WaypostException.describe(e)), e);
        }
    }

    private static void makeAuthority(Path certificateFile, Path keyFile)
            throws GeneralSecurityException, OperatorCreationException, IOException {
        KeyPair keys = generateKeys();
        X500Name name = name("Waypost authority " + UUID.randomUUID());
        X509v3CertificateBuilder authority = start(name, name, keys.getPublic(), AUTHORITY_LIFE)
                .addExtension(Extension.basicConstraints, true, new BasicConstraints(0))
                .addExtension(Extension.keyUsage, true, new KeyUsage(KeyUsage.keyCertSign));
        TextFiles.writeSecret(keyFile, Pem.encode(KEY, keys.getPrivate().getEncoded()));
        TextFiles.write(certificateFile, sign(authority, keys.getPrivate()));
    }

    private static KeyPair generateKeys() throws GeneralSecurityException {
        KeyPairGenerator generator = KeyPairGenerator.getInstance("EC");
        generator.initialize(new ECGenParameterSpec("secp256r1"));
        return generator.generateKeyPair();
    }

    private static X500Name name(String commonName) {
        return new X500NameBuilder().addRDN(BCStyle.CN, commonName).build();
    }

    /** It is valid from yesterday, for clients whose clocks are behind. */
    private static X509v3CertificateBuilder start(X500Name issuer, X500Name subject, PublicKey key, Duration life)
            throws GeneralSecurityException, IOException {
        Instant from = Instant.now().minus(Duration.ofDays(1));
        return new JcaX509v3CertificateBuilder(
                        issuer,
                        new BigInteger(127, new SecureRandom()),
                        Date.from(from),
                        Date.from(from.plus(life)),
                        subject,
                        key)
                .addExtension(
                        Extension.subjectKeyIdentifier,
                        false,
                        new JcaX509ExtensionUtils().createSubjectKeyIdentifier(key));
    }

    private static String sign(X509v3CertificateBuilder certificate, PrivateKey key)
            throws OperatorCreationException, IOException {
        return Pem.encode(
                CERTIFICATE,
                certificate
                        .build(new JcaContentSignerBuilder("SHA256withECDSA").build(key))
                        .getEncoded());
    }

    /** Takes a key in any unencrypted PEM form, and checks that the certificate is its own, current and for those hosts. */
    static String adopt(Path certificateFile, Path keyFile, List<String> hosts) throws IOException {
        List<X509Certificate> chain = Pem.certificates(certificateFile);
        X509Certificate leaf = chain.getFirst();
        byte[] key = readKey(keyFile).getEncoded();
        Pem.privateKey(key, leaf.getPublicKey(), keyFile);
        try {
            leaf.checkValidity();
            for (String host : hosts) {
                checkNames(leaf, host);
            }
            StringBuilder pem = new StringBuilder(Pem.encode(KEY, key));
            for (X509Certificate certificate : chain) {
                pem.append(Pem.encode(CERTIFICATE, certificate.getEncoded()));
            }
            return pem.toString();
        } catch (CertificateException e) {
            throw ErrorCode.CONFIGURATION.because(
                    "The certificate in %s is not usable: %s.".formatted(certificateFile, WaypostException.describe(e)),
                    e);
        }
    }

    /** A certificate with no alternative names is left for the clients to judge by its common name. */
    private static void checkNames(X509Certificate certificate, String host)
            throws CertificateException, UnknownHostException {
        Collection<List<?>> alternatives = certificate.getSubjectAlternativeNames();
        if (alternatives == null) {
            return;
        }
        List<String> names =
                alternatives.stream().map(name -> String.valueOf(name.get(1))).toList();
        String wanted = IPAddress.isValid(host) ? InetAddress.getByName(host).getHostAddress() : host;
        if (names.stream()
                .noneMatch(name ->
                        name.equalsIgnoreCase(wanted) || name.equalsIgnoreCase(wanted.replaceFirst("[^.]*", "*")))) {
            throw new CertificateException("it is for %s, and not for %s".formatted(String.join(", ", names), host));
        }
    }

    private static PrivateKeyInfo readKey(Path file) {
        try (PEMParser parser = new PEMParser(new StringReader(TextFiles.read(file)))) {
            for (Object block = parser.readObject(); block != null; block = parser.readObject()) {
                if (block instanceof PEMKeyPair pair) {
                    return pair.getPrivateKeyInfo();
                }
                if (block instanceof PrivateKeyInfo key) {
                    return key;
                }
            }
        } catch (IOException | IllegalStateException e) {
            throw ErrorCode.CONFIGURATION.because("%s is damaged.".formatted(file), e);
        }
        throw ErrorCode.CONFIGURATION.because(
                "%s holds no unencrypted PEM key. Give --key, or decrypt it with: openssl pkey".formatted(file));
    }
}
