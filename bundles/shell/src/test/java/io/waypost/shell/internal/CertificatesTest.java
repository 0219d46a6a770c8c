package io.waypost.shell.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.waypost.transport.Pem;
import io.waypost.wire.Installation;
import java.io.IOException;
import java.io.StringWriter;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.cert.X509Certificate;
import java.time.Instant;
import java.util.Date;
import java.util.List;
import org.bouncycastle.asn1.x500.X500Name;
import org.bouncycastle.cert.jcajce.JcaX509v3CertificateBuilder;
import org.bouncycastle.openssl.jcajce.JcaPEMWriter;
import org.bouncycastle.operator.jcajce.JcaContentSignerBuilder;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CertificatesTest {

    @TempDir
    Path etc;

    private Path issue(String name, String host) throws IOException {
        return Files.writeString(
                etc.resolve(name), Certificates.issue(new Installation(etc), List.of(host, "127.0.0.1")));
    }

    @Test
    void renewsUnderTheSameAuthority() throws Exception {
        X509Certificate first =
                Pem.certificates(issue("first.pem", "hub.example.com")).get(0);
        X509Certificate authority =
                Pem.certificates(new Installation(etc).certificateAuthority()).get(0);
        X509Certificate second =
                Pem.certificates(issue("second.pem", "hub.example.com")).get(0);

        second.verify(authority.getPublicKey());
        assertThat(second.getPublicKey()).isNotEqualTo(first.getPublicKey());
        assertThat(second.getSubjectAlternativeNames())
                .extracting(name -> (Object) name.get(1))
                .containsExactly("hub.example.com", "127.0.0.1");
        assertThat(Files.getPosixFilePermissions(etc.resolve("waypost-ca.key")))
                .isEqualTo(PosixFilePermissions.fromString("rw-------"));
    }

    @Test
    void importsAKeyInOpenSslsOlderForm() throws Exception {
        KeyPairGenerator generator = KeyPairGenerator.getInstance("RSA");
        KeyPair keys = generator.generateKeyPair();
        StringWriter pem = new StringWriter();
        X500Name name = new X500Name("CN=hub");
        try (JcaPEMWriter writer = new JcaPEMWriter(pem)) {
            writer.writeObject(keys.getPrivate());
            writer.writeObject(new JcaX509v3CertificateBuilder(
                            name,
                            BigInteger.ONE,
                            new Date(0),
                            Date.from(Instant.now().plusSeconds(3600)),
                            name,
                            keys.getPublic())
                    .build(new JcaContentSignerBuilder("SHA256withRSA").build(keys.getPrivate())));
        }
        Path given = Files.writeString(
                etc.resolve("given.pem"), "\uFEFF" + pem.toString().replace("\n", "\r\n"));

        Path adopted = Files.writeString(etc.resolve("adopted.pem"), Certificates.adopt(given, given, List.of("hub")));

        assertThat(pem.toString()).contains("BEGIN RSA PRIVATE KEY");
        assertThat(Pem.privateKey(adopted, keys.getPublic())).isEqualTo(keys.getPrivate());
    }

    @Test
    void refusesAnotherKeyOrAnotherHost() throws IOException {
        Path one = issue("one.pem", "*.example.com");
        Path other = issue("other.pem", "*.example.com");

        assertThat(Certificates.adopt(one, one, List.of("hub.example.com"))).contains("BEGIN CERTIFICATE");
        assertThatThrownBy(() -> Certificates.adopt(one, other, List.of("hub.example.com")))
                .hasMessageContaining("does not belong");
        assertThatThrownBy(() -> Certificates.adopt(one, one, List.of("hub.example.org")))
                .hasMessageContaining("not for hub.example.org");
    }
}
