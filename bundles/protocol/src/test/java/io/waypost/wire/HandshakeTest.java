package io.waypost.wire;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.waypost.WaypostException;
import io.waypost.bytes.ByteReader;
import io.waypost.message.Message;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class HandshakeTest {

    private static final Identity IDENTITY =
            new Identity("dashboard", Message.of("site", "north"), new Identity.Login("ann", "a-telling-secret"), null);

    private KeyPair hubKeys;

    @BeforeEach
    void makeKeys() throws GeneralSecurityException {
        hubKeys = KeyPairGenerator.getInstance("Ed25519").generateKeyPair();
    }

    private static ByteReader payload(byte[] frame) {
        return new ByteReader().wrap(frame, Frames.LENGTH_BYTES + 1, frame.length);
    }

    @Test
    void carriesThePasswordSealed() {
        Challenge challenge = new Challenge(hubKeys);
        Identify greeting = Identify.read(payload(challenge.frame()));

        Identify.Answer answer = greeting.answer(IDENTITY);

        assertThat(greeting.hubKey()).isEqualTo(HubKey.parse(new HubKey(hubKeys.getPublic()) + "\r\n"));
        assertThat(new String(answer.frame(), US_ASCII)).doesNotContain("secret");
        assertThat(IDENTITY.toString()).doesNotContain("secret");
        Challenge.Opened opened = challenge.open(payload(answer.frame()));
        assertThat(opened.identity()).isEqualTo(IDENTITY);
        assertThat(opened.proof()).isEqualTo(answer.proof());
    }

    @Test
    void aRecordedAnswerOpensOnNoOtherConnection() {
        byte[] recorded = Identify.read(payload(new Challenge(hubKeys).frame()))
                .answer(IDENTITY)
                .frame();

        assertThatThrownBy(() -> new Challenge(hubKeys).open(payload(recorded)))
                .hasMessageContaining("not sealed to this connection");
    }

    @Test
    void aGreetingWithAnyByteChangedIsRefused() {
        byte[] frame = new Challenge(hubKeys).frame();

        for (int i = Frames.LENGTH_BYTES + 1; i < frame.length; i++) {
            byte[] changed = frame.clone();
            changed[i] ^= 1;
            assertThatThrownBy(() -> Identify.read(payload(changed)))
                    .as("byte %d", i)
                    .isInstanceOf(WaypostException.class);
        }
    }
}
