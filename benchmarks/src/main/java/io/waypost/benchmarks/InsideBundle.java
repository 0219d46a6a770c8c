package io.waypost.benchmarks;

import io.waypost.benchmarks.inside.Inside;
import io.waypost.cli.internal.load.Load;
import io.waypost.harness.Distribution;
import java.io.IOException;
import java.net.URI;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;
import java.util.stream.Stream;

/** Packs {@link Inside} and the loads that it runs as a bundle, and installs that in a hub. */
final class InsideBundle {

    private InsideBundle() {}

    static void install(Distribution hub) throws IOException {
        Manifest manifest = new Manifest();
        Map.of(
                        "Manifest-Version", "1.0",
                        "Bundle-ManifestVersion", "2",
                        "Bundle-SymbolicName", "io.waypost.benchmarks",
                        "Bundle-Activator", Inside.class.getName(),
                        "DynamicImport-Package", "*")
                .forEach(manifest.getMainAttributes()::putValue);
        Path file = hub.home().resolve("benchmarks.jar");
        try (JarOutputStream jar = new JarOutputStream(Files.newOutputStream(file), manifest)) {
            addPackage(jar, Inside.class);
            addPackage(jar, Load.class);
        }
        hub.shell("waypost:rule-add allow bench call " + Inside.ACTION, "bundle:install -s " + file.toUri())
                .output();
    }

    private static void addPackage(JarOutputStream jar, Class<?> member) throws IOException {
        Path source = Path.of(URI.create(
                member.getProtectionDomain().getCodeSource().getLocation().toString()));
        String folder = member.getPackageName().replace('.', '/');
        try (FileSystem archive = Files.isDirectory(source) ? null : FileSystems.newFileSystem(source);
                Stream<Path> classes = Files.list(archive == null ? source.resolve(folder) : archive.getPath(folder))) {
            for (Path file : classes.toList()) {
                jar.putNextEntry(new JarEntry(folder + "/" + file.getFileName()));
                Files.copy(file, jar);
            }
        }
    }
}
