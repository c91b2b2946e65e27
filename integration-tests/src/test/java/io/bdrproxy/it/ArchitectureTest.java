package io.bdrproxy.it;

import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAnyPackage;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.Architectures.layeredArchitecture;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import com.tngtech.archunit.core.importer.Location;
import com.tngtech.archunit.core.importer.Locations;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
    /** It brings a provider for SLF4J, so it stays off the class path. */
    private static final Location KAFKA = Location.of(Path.of("../plugins/kafka/target/classes"));

    private static final JavaClasses PRODUCT = new ClassFileImporter()
            .withImportOption(new ImportOption.DoNotIncludeTests())
            .importLocations(Stream.concat(Locations.ofPackage("io.bdrproxy").stream(), Stream.of(KAFKA))
                    .toList());

    @Test
    void modulesUseOnlyThoseBelowThem() {
        layeredArchitecture()
                .consideringOnlyDependenciesInLayers()
                .ensureAllClassesAreContainedInArchitecture()
                .layer("protocol")
                .definedBy("io.bdrproxy.protocol..")
                .layer("policy")
                .definedBy("io.bdrproxy.policy..")
                .layer("cluster")
                .definedBy("io.bdrproxy.cluster..")
                .layer("proxy-core")
                .definedBy("io.bdrproxy.proxy..")
                .layer("plugin-api")
                .definedBy("io.bdrproxy.plugin")
                .layer("plugins")
                .definedBy("io.bdrproxy.plugin.*..", "io.bdrproxy.plugins..")
                .layer("replicator")
                .definedBy("io.bdrproxy.replicator..")
                .layer("admin")
                .definedBy("io.bdrproxy.admin..")
                .whereLayer("protocol")
                .mayNotAccessAnyLayer()
                .whereLayer("policy")
                .mayNotAccessAnyLayer()
                .whereLayer("cluster")
                .mayOnlyAccessLayers("policy")
                .whereLayer("plugins")
                .mayOnlyAccessLayers("plugin-api")
                .whereLayer("plugins")
                .mayNotBeAccessedByAnyLayer()
                .whereLayer("replicator")
                .mayOnlyAccessLayers("policy", "cluster", "plugin-api")
                .whereLayer("proxy-core")
                .mayOnlyAccessLayers("protocol", "policy", "cluster")
                .check(PRODUCT);
    }

    @Test
    void theWireFormatAndThePolicyDoNoInputOrOutput() {
        noClasses()
                .that(resideInAnyPackage("io.bdrproxy.protocol..", "io.bdrproxy.policy.."))
                .should()
                .dependOnClassesThat(resideInAnyPackage(
                        "java.net..", "java.nio.channels..", "java.nio.file..", "java.sql..", "io.netty.channel.."))
                .check(PRODUCT);
    }

    @Test
    void thePluginInterfaceNeedsTheJdkAlone() {
        noClasses()
                .that()
                .resideInAPackage("io.bdrproxy.plugin")
                .should()
                .dependOnClassesThat()
                .resideOutsideOfPackages("io.bdrproxy.plugin", "java..", "org.jspecify.annotations")
                .check(PRODUCT);
    }

    @Test
    void onlyTheDemoUsesTheSandbox() {
        noClasses()
                .that()
                .resideOutsideOfPackages("io.bdrproxy.admin.sandbox", "io.bdrproxy.admin.demo")
                .should()
                .dependOnClassesThat(resideInAnyPackage("io.bdrproxy.admin.sandbox", "org.testcontainers.."))
                .check(PRODUCT);
    }
}
