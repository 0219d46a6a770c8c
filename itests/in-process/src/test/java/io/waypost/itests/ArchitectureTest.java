package io.waypost.itests;

import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAPackage;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.library.Architectures;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ArchitectureTest {

    private static final JavaClasses CODE = new ClassFileImporter()
            .withImportOption(location -> !location.contains("/itests/"))
            .importPackages("io.waypost");

    private static final String[] PROTOCOL = Stream.of(
                    "",
                    ".bytes",
                    ".filter",
                    ".hello",
                    ".peer",
                    ".message",
                    ".text",
                    ".time",
                    ".topic",
                    ".transport",
                    ".wire")
            .map("io.waypost"::concat)
            .toArray(String[]::new);

    @Test
    void theBundlesArrowsPointOneWay() {
        Architectures.layeredArchitecture()
                .consideringOnlyDependenciesInAnyPackage("io.waypost..")
                .layer("protocol")
                .definedBy(PROTOCOL)
                .layer("mina")
                .definedBy("io.waypost.mina..")
                .layer("dispatcher")
                .definedBy("io.waypost.dispatcher..")
                .layer("auth")
                .definedBy("io.waypost.auth..")
                .layer("broker")
                .definedBy("io.waypost.broker..")
                .layer("filters")
                .definedBy("io.waypost.siena..")
                .layer("hello")
                .definedBy("io.waypost.multicast..")
                .layer("stage")
                .definedBy("io.waypost.stage..")
                .layer("client")
                .definedBy("io.waypost.client..")
                .layer("cli")
                .definedBy("io.waypost.cli..")
                .layer("shell")
                .definedBy("io.waypost.shell..")
                .whereLayer("protocol")
                .mayNotAccessAnyLayer()
                .whereLayer("mina")
                .mayOnlyAccessLayers("protocol")
                .whereLayer("dispatcher")
                .mayOnlyAccessLayers("protocol")
                .whereLayer("auth")
                .mayOnlyAccessLayers("protocol", "dispatcher")
                .whereLayer("broker")
                .mayOnlyAccessLayers("protocol", "dispatcher")
                .whereLayer("filters")
                .mayOnlyAccessLayers("protocol", "dispatcher", "broker")
                .whereLayer("hello")
                .mayOnlyAccessLayers("protocol", "dispatcher")
                .whereLayer("stage")
                .mayOnlyAccessLayers("protocol", "dispatcher")
                .whereLayer("client")
                .mayOnlyAccessLayers("protocol", "mina")
                .whereLayer("cli")
                .mayOnlyAccessLayers("protocol", "client")
                .whereLayer("shell")
                .mayOnlyAccessLayers("protocol", "client", "cli", "dispatcher", "auth")
                .ensureAllClassesAreContainedInArchitecture()
                .check(CODE);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"mina", "dispatcher", "auth", "broker", "siena", "multicast", "stage", "client", "cli", "shell"})
    void aBundlesInternalsAreItsOwn(String bundle) {
        classes()
                .that()
                .resideInAPackage("io.waypost." + bundle + ".internal..")
                .should()
                .onlyHaveDependentClassesThat(resideInAPackage("io.waypost." + bundle + ".."))
                .check(CODE);
    }

    @Test
    void onlyTheTransportKnowsMina() {
        noClasses()
                .that()
                .resideOutsideOfPackage("io.waypost.mina..")
                .should()
                .dependOnClassesThat()
                .resideInAPackage("org.apache.mina..")
                .check(CODE);
    }

    @Test
    void nothingUsesJavaSerialization() {
        noClasses()
                .should()
                .dependOnClassesThat()
                .haveNameMatching("java\\.io\\.Object(In|Out)putStream")
                .check(CODE);
    }
}
