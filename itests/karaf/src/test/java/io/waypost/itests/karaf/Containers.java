package io.waypost.itests.karaf;

import static org.ops4j.pax.exam.CoreOptions.systemProperty;
import static org.ops4j.pax.exam.CoreOptions.vmOptions;
import static org.ops4j.pax.exam.karaf.options.KarafDistributionOption.configureConsole;
import static org.ops4j.pax.exam.karaf.options.KarafDistributionOption.editConfigurationFilePut;
import static org.ops4j.pax.exam.karaf.options.KarafDistributionOption.karafDistributionConfiguration;
import static org.ops4j.pax.exam.karaf.options.KarafDistributionOption.logLevel;

import io.waypost.harness.Distribution;
import java.io.File;
import java.nio.file.Path;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.ops4j.pax.exam.Option;
import org.ops4j.pax.exam.karaf.options.LogLevelOption;

/** How Pax Exam starts a Karaf: offline, on free loopback ports, with the flags that {@code bin/karaf} would pass. */
final class Containers {

    private Containers() {}

    static Path kar() {
        return Path.of(
                System.getProperty("waypost.root"),
                "features/target/waypost-" + System.getProperty("waypost.version") + ".kar");
    }

    static Option[] options(Path archive, Path... repositories) {
        String version = System.getProperty("karaf.version");
        String folders = Stream.concat(Stream.of(Path.of("target/exam-repository")), Stream.of(repositories))
                .map(folder -> "," + folder.toAbsolutePath().toUri() + "@snapshots@id=" + folder.getFileName())
                .collect(Collectors.joining());
        String maven = "etc/org.ops4j.pax.url.mvn.cfg";
        return new Option[] {
            karafDistributionConfiguration(archive.toUri().toString(), "karaf", version)
                    .unpackDirectory(new File("target/exam"))
                    .useDeployFolder(false),
            configureConsole().ignoreLocalConsole(),
            logLevel(LogLevelOption.LogLevel.INFO),
            systemProperty("waypost.version").value(System.getProperty("waypost.version")),
            systemProperty("waypost.root").value(System.getProperty("waypost.root")),
            editConfigurationFilePut(maven, "org.ops4j.pax.url.mvn.offline", "true"),
            editConfigurationFilePut(maven, "org.ops4j.pax.url.mvn.localRepository", "${karaf.data}/empty-repository"),
            editConfigurationFilePut(
                    maven,
                    "org.ops4j.pax.url.mvn.defaultRepositories",
                    "${karaf.home.uri}system@snapshots@id=system" + folders),
            editConfigurationFilePut("etc/org.apache.karaf.shell.cfg", "sshHost", "127.0.0.1"),
            editConfigurationFilePut("etc/org.apache.karaf.shell.cfg", "sshPort", "" + Distribution.freePort()),
            editConfigurationFilePut(
                    "etc/org.apache.karaf.management.cfg", "rmiRegistryPort", "" + Distribution.freePort()),
            editConfigurationFilePut(
                    "etc/org.apache.karaf.management.cfg", "rmiServerPort", "" + Distribution.freePort()),
            vmOptions(
                    "-Dio.waypost.dispatcher.listeners=ka:127.0.0.1:0",
                    "-Dio.waypost.mqtt.listeners=tcp:127.0.0.1:0",
                    "-Dio.waypost.console.listeners=tcp:127.0.0.1:0",
                    "-Dio.waypost.hello.port=" + Distribution.freePort(),
                    "-XX:TieredStopAtLevel=1",
                    "--add-reads=java.xml=java.logging",
                    "--add-exports=java.base/org.apache.karaf.specs.locator=java.xml,ALL-UNNAMED",
                    "--patch-module=java.base=lib/endorsed/org.apache.karaf.specs.locator-" + version + ".jar",
                    "--patch-module=java.xml=lib/endorsed/org.apache.karaf.specs.java.xml-" + version + ".jar",
                    "--add-opens=java.base/java.security=ALL-UNNAMED",
                    "--add-opens=java.base/java.net=ALL-UNNAMED",
                    "--add-opens=java.base/java.lang=ALL-UNNAMED",
                    "--add-opens=java.base/java.util=ALL-UNNAMED",
                    "--add-opens=java.naming/javax.naming.spi=ALL-UNNAMED",
                    "--add-opens=java.rmi/sun.rmi.transport.tcp=ALL-UNNAMED",
                    "--add-exports=java.base/sun.net.www.protocol.file=ALL-UNNAMED",
                    "--add-exports=java.base/sun.net.www.protocol.http=ALL-UNNAMED",
                    "--add-exports=java.base/sun.net.www.protocol.https=ALL-UNNAMED",
                    "--add-exports=java.base/sun.net.www.protocol.jar=ALL-UNNAMED",
                    "--add-exports=jdk.naming.rmi/com.sun.jndi.url.rmi=ALL-UNNAMED",
                    "--add-exports=java.rmi/sun.rmi.registry=ALL-UNNAMED",
                    "-classpath",
                    "lib/jdk9plus/*" + File.pathSeparator + "lib/boot/*")
        };
    }
}
