package io.waypost.transport;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class AddressTest {

    @ParameterizedTest
    @CsvSource({
        "ka:localhost:4144,ka:localhost:4144",
        "TLS:hub.example.com:1,tls:hub.example.com:1",
        "localhost:0,ka:localhost:0",
        "tcp:localhost:1,tcp:localhost:1",
        "UDP:[::1]:1,udp:[::1]:1",
        "tls:[::1]:4145,tls:[::1]:4145"
    })
    void readsWhatPeopleType(String typed, String shown) {
        assertThat(Address.parse(" " + typed + " ")).hasToString(shown);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "localhost",
                "ka:localhost",
                "ka:localhost:65536",
                "http://localhost:80",
                "sctp:localhost:1",
                "ka:::1:4144"
            })
    void saysHowToWriteOne(String typed) {
        assertThatThrownBy(() -> Address.parse(typed)).hasMessageContaining("TYPE:HOST:PORT");
    }
}
