package io.waypost.harness;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** A process whose output gathers in files. Closing it ends it, with its children. */
public final class Program implements AutoCloseable {

    private static final Duration LONGEST_RUN = Duration.ofMinutes(5);

    /** How a process ended. */
    public record Result(int exitCode, String out, String err) {

        /** Returns the output of a process that succeeded. */
        public String output() {
            if (exitCode != 0) {
                throw new IllegalStateException("Exit code %d:%n%s%s".formatted(exitCode, out, err));
            }
            return out;
        }
    }

    private final Process process;
    private final Path out;
    private final Path err;
    private final Thread lastResort = new Thread(this::kill);

    public Program(ProcessBuilder builder) {
        try {
            out = Files.createTempFile("waypost", ".out");
            err = Files.createTempFile("waypost", ".err");
            builder.environment().put("JAVA_HOME", System.getProperty("java.home"));
            process = builder.redirectOutput(out.toFile())
                    .redirectError(err.toFile())
                    .start();
            Runtime.getRuntime().addShutdownHook(lastResort);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Runs a process to its end, with that text on its standard input. */
    public static Result run(ProcessBuilder builder, String input) {
        try (Program program = new Program(builder)) {
            try (OutputStream in = program.process.getOutputStream()) {
                in.write(input.getBytes(UTF_8));
            } catch (IOException e) {
                // It stopped reading, and its result says why.
                return program.finish();
            }
            return program.finish();
        }
    }

    /** A command that runs a class of this class path in another JVM. */
    public static ProcessBuilder java(Class<?> main, List<String> arguments) {
        List<String> command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-classpath",
                System.getProperty("java.class.path"),
                main.getName()));
        command.addAll(arguments);
        return new ProcessBuilder(command);
    }

    public long pid() {
        return process.pid();
    }

    public boolean isAlive() {
        return process.isAlive();
    }

    public String out() {
        return read(out);
    }

    public String err() {
        return read(err);
    }

    private static String read(Path file) {
        try {
            return new String(Files.readAllBytes(file), UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public Result finish() {
        if (!waitFor(LONGEST_RUN)) {
            throw new IllegalStateException("The process did not end:%n%s%s".formatted(out(), err()));
        }
        return new Result(process.exitValue(), out(), err());
    }

    private boolean waitFor(Duration longest) {
        try {
            return process.waitFor(longest.toMillis(), TimeUnit.MILLISECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return false;
        }
    }

    /** With SIGKILL. */
    public void kill() {
        process.descendants().forEach(ProcessHandle::destroyForcibly);
        process.destroyForcibly();
    }

    /** Asks it to stop, and then insists. */
    @Override
    public void close() {
        process.descendants().forEach(ProcessHandle::destroy);
        process.destroy();
        if (!waitFor(Duration.ofSeconds(20))) {
            kill();
            waitFor(Duration.ofSeconds(20));
        }
        Runtime.getRuntime().removeShutdownHook(lastResort);
        out.toFile().delete();
        err.toFile().delete();
    }
}
