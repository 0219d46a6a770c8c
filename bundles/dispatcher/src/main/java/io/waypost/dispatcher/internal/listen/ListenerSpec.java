package io.waypost.dispatcher.internal.listen;

import io.waypost.ErrorCode;
import io.waypost.dispatcher.config.Settings;
import io.waypost.text.Printable;
import io.waypost.transport.Address;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** One entry of the {@code listeners} setting: an address and its options, as in {@code ka:0.0.0.0:4144;plaintext=true}. */
public record ListenerSpec(
        Address address, boolean plaintext, boolean anonymous, ClientCertificates clientCertificates) {

    /** Whether a TLS listener asks its clients for certificates. */
    public enum ClientCertificates {
        NONE,
        OPTIONAL,
        REQUIRED
    }

    public static ListenerSpec parse(String text) {
        List<String> words = List.of(text.strip().replaceAll("\\s*=\\s*", "=").split("[;\\s]+"));
        Address address = Address.parse(words.isEmpty() ? text : words.getFirst());
        boolean plaintext = false;
        boolean anonymous = false;
        ClientCertificates certificates = ClientCertificates.NONE;
        for (String option : words.subList(1, words.size())) {
            String value = option.substring(option.indexOf('=') + 1);
            switch (option.substring(0, option.indexOf('=') + 1).toLowerCase(Locale.ROOT)) {
                case "plaintext=" -> plaintext = Settings.parseBoolean(value);
                case "anonymous=" -> anonymous = Settings.parseBoolean(value);
                case "clientcertificates=" -> certificates = certificates(address, value);
                default ->
                    throw ErrorCode.CONFIGURATION.because(
                            "%s is not a listener's option. There are plaintext=, anonymous= and clientCertificates=; a comma starts the next listener."
                                    .formatted(Printable.quote(option)));
            }
        }
        return new ListenerSpec(address, plaintext, anonymous, certificates);
    }

    /** Port 0 stays. */
    public ListenerSpec shifted(int offset) {
        int port = address.port() == 0 ? 0 : address.port() + offset;
        return new ListenerSpec(
                new Address(address.type(), address.host(), port, address.threads()),
                plaintext,
                anonymous,
                clientCertificates);
    }

    private static ClientCertificates certificates(Address address, String value) {
        return Stream.of(ClientCertificates.values())
                .filter(choice ->
                        address.type() == Address.Type.TLS && choice.name().equalsIgnoreCase(value))
                .findFirst()
                .orElseThrow(() -> ErrorCode.CONFIGURATION.because(
                        "clientCertificates is for a tls listener, and is none, optional or required."));
    }
}
