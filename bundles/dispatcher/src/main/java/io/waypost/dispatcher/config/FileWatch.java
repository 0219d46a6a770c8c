package io.waypost.dispatcher.config;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.time.Duration;
import java.util.List;

/**
 * Notices changes to files by polling, which also works through symbolic links and on network file systems. For one
 * thread at a time.
 */
public final class FileWatch {

    public static final Duration PERIOD = Duration.ofMillis(300);

    private final List<Path> files;
    private List<String> accepted;
    private List<String> seen;

    public FileWatch(List<Path> files) {
        this.files = List.copyOf(files);
        accepted = look();
        seen = accepted;
    }

    /** Whether the files have changed, and have then stood still since the last call, so that none is half written. */
    public boolean hasSettledOnChange() {
        List<String> before = seen;
        seen = look();
        if (seen.equals(accepted) || !seen.equals(before)) {
            return false;
        }
        accepted = seen;
        return true;
    }

    /** Whether the files have changed at all since the last accepted state, which they now are. */
    public boolean hasChanged() {
        seen = look();
        boolean changed = !seen.equals(accepted);
        accepted = seen;
        return changed;
    }

    private List<String> look() {
        return files.stream().map(FileWatch::fingerprint).toList();
    }

    private static String fingerprint(Path file) {
        try {
            BasicFileAttributes attributes = Files.readAttributes(file, BasicFileAttributes.class);
            return attributes.fileKey() + " " + attributes.lastModifiedTime() + " " + attributes.size() + " "
                    + Files.isReadable(file);
        } catch (IOException e) {
            return "absent";
        }
    }
}
