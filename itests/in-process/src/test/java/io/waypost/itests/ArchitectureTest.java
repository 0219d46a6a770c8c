package io.waypost.itests;

import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAPackage;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.library.Architectures;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class ArchitectureTest {

    private static final JavaClasses CODE = new ClassFileImporter()
            .withImportOption(location -> !location.contains("/itests/"))
            .importPackages("io.waypost");

    private static final String[] PROTOCOL = Stream.of(
                    "",
                    ".bytes",
                    ".datagram",
                    ".filter",
                    ".hello",
                    ".peer",
                    ".queued",
                    ".message",
                    ".text",
                    ".time",
                    ".topic",
                    ".transport",
                    ".wire")
            .map("io.waypost"::concat)
            .toArray(String[]::new);

    /** Each bundle's package, and the others that it may use beside the protocol. */
    private static final Map<String, List<String>> USES = Map.ofEntries(
            Map.entry("mina", List.of()),
            Map.entry("dispatcher", List.of()),
            Map.entry("auth", List.of("dispatcher")),
            Map.entry("broker", List.of("dispatcher", "store")),
            Map.entry("mqtt", List.of("dispatcher", "store")),
            Map.entry("events", List.of("dispatcher", "client")),
            Map.entry("console", List.of("dispatcher", "client")),
            Map.entry("siena", List.of("dispatcher", "broker")),
            Map.entry("store", List.of("dispatcher")),
            Map.entry("queue", List.of("dispatcher", "broker", "store")),
            Map.entry("overlay", List.of("dispatcher", "broker")),
            Map.entry("kafka", List.of("dispatcher", "queue")),
            Map.entry("multicast", List.of("dispatcher")),
            Map.entry("stage", List.of("dispatcher")),
            Map.entry("client", List.of("mina")),
            Map.entry("cli", List.of("client")),
            Map.entry("shell", List.of("client", "cli", "dispatcher", "auth")),
            Map.entry("offline", List.of("cli", "store", "queue")));

    static Set<String> bundles() {
        return USES.keySet();
    }

    @Test
    void theBundlesArrowsPointOneWay() {
        Architectures.LayeredArchitecture layers = Architectures.layeredArchitecture()
                .consideringOnlyDependenciesInAnyPackage("io.waypost..")
                .layer("protocol")
                .definedBy(PROTOCOL)
                .whereLayer("protocol")
                .mayNotAccessAnyLayer();
        for (String bundle : bundles()) {
            layers = layers.layer(bundle).definedBy("io.waypost." + bundle + "..");
        }
        for (String bundle : bundles()) {
            layers = layers.whereLayer(bundle)
                    .mayOnlyAccessLayers(Stream.concat(Stream.of("protocol"), USES.get(bundle).stream())
                            .toArray(String[]::new));
        }
        layers.ensureAllClassesAreContainedInArchitecture().check(CODE);
    }

    @ParameterizedTest
    @MethodSource("bundles")
    void aBundlesInternalsAreItsOwn(String bundle) {
        classes()
                .that()
                .resideInAPackage("io.waypost." + bundle + ".internal..")
                .should()
                .onlyHaveDependentClassesThat(resideInAPackage("io.waypost." + bundle + ".."))
                .allowEmptyShould(bundle.equals("offline"))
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
    void onlyTheStoreKnowsRocksDb() {
        noClasses()
                .that()
                .resideOutsideOfPackage("io.waypost.store.internal..")
                .should()
                .dependOnClassesThat()
                .resideInAPackage("org.rocksdb..")
                .check(CODE);
    }

    @Test
    void onlyItsProviderKnowsKafka() {
        noClasses()
                .that()
                .resideOutsideOfPackage("io.waypost.kafka..")
                .should()
                .dependOnClassesThat()
                .resideInAPackage("org.apache.kafka..")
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
