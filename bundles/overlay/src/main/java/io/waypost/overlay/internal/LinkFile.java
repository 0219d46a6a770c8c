package io.waypost.overlay.internal;

import io.waypost.ErrorCode;
import io.waypost.WaypostException;
import io.waypost.message.Message;
import io.waypost.message.MessageJson;
import io.waypost.text.TextFiles;
import io.waypost.text.Utf8;
import io.waypost.wire.Installation;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collection;
import java.util.List;
import java.util.Map;

/** Keeps the links that this hub dials in a file that only its owner may read, since it holds their passwords. */
record LinkFile(Path file) {

    private static final String LINKS = "links";

    static LinkFile of(Installation installation) {
        return new LinkFile(installation.etc().resolve("waypost-links.json"));
    }

    List<LinkSpec> read() {
        if (Files.notExists(file)) {
            return List.of();
        }
        String text = TextFiles.read(file);
        try {
            return Message.of(MessageJson.readAttributes(Utf8.encode(text))).groups(LINKS).stream()
                    .map(LinkSpec::of)
                    .toList();
        } catch (WaypostException e) {
            // The cause could quote a password.
            throw ErrorCode.CONFIGURATION.because(
                    "%s is damaged, so no link is dialled. Restore it, or delete it and use waypost:hub-connect."
                            .formatted(file));
        }
    }

    void write(Collection<LinkSpec> links) {
        TextFiles.writeSecret(
                file,
                MessageJson.valueToText(Map.of(
                                LINKS, links.stream().map(LinkSpec::toGroup).toList())) + "\n");
    }
}
