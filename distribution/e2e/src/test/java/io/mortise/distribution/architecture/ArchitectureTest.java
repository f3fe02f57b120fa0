package io.mortise.distribution.architecture;

import static com.tngtech.archunit.base.DescribedPredicate.describe;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.assignableTo;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.belongToAnyOf;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAnyPackage;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideOutsideOfPackages;
import static com.tngtech.archunit.lang.conditions.ArchConditions.be;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.fields;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.Architectures.layeredArchitecture;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.base.DescribedPredicate;
import com.tngtech.archunit.core.domain.JavaAccess;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.domain.JavaModifier;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import com.tngtech.archunit.library.dependencies.SliceAssignment;
import com.tngtech.archunit.library.dependencies.SliceIdentifier;
import java.util.AbstractCollection;
import java.util.AbstractMap;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentMap;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.NullMarked;
import org.junit.jupiter.api.Test;
import org.osgi.annotation.bundle.Export;

/** Reads the class path, so a module is covered as soon as the distribution depends on it. */
class ArchitectureTest {

    private static final JavaClasses PRODUCT = new ClassFileImporter()
            .withImportOption(ImportOption.Predefined.DO_NOT_INCLUDE_TESTS)
            .withImportOption(location -> !location.contains("/io/mortise/testkit/"))
            .importPackages("io.mortise");

    private static final DescribedPredicate<JavaClass> MODULE_OR_ENGINE = resideInAnyPackage("io.mortise..")
            .and(resideOutsideOfPackages("io.mortise.[api|spi|protocol|client|core|resp|host|distribution].."));

    @Test
    void dependenciesPointTowardsTheApi() {
        layeredArchitecture()
                .consideringOnlyDependenciesInLayers()
                .layer("api")
                .definedBy("io.mortise.api..")
                .layer("core")
                .definedBy("io.mortise.core..")
                .layer("resp")
                .definedBy("io.mortise.resp..")
                .layer("client")
                .definedBy("io.mortise.client..")
                .layer("host")
                .definedBy("io.mortise.host..")
                .layer("modules and engines")
                .definedBy(MODULE_OR_ENGINE)
                .layer("spi")
                .definedBy("io.mortise.spi..")
                .layer("protocol")
                .definedBy("io.mortise.protocol..")
                .whereLayer("api")
                .mayNotAccessAnyLayer()
                .whereLayer("spi")
                .mayOnlyAccessLayers("api")
                .whereLayer("protocol")
                .mayOnlyAccessLayers("api")
                .whereLayer("client")
                .mayOnlyAccessLayers("api", "protocol")
                .whereLayer("core")
                .mayOnlyAccessLayers("api", "spi", "protocol")
                .whereLayer("resp")
                .mayOnlyAccessLayers("api", "spi", "protocol", "core", "client")
                .whereLayer("host")
                .mayOnlyAccessLayers("api", "spi")
                .whereLayer("modules and engines")
                .mayOnlyAccessLayers("api", "spi", "protocol", "client")
                .check(PRODUCT);
    }

    /** Each package of the core may use only those after it. */
    @Test
    void theLayersOfTheCorePointOneWay() {
        List<String> layers = List.of(
                "connection",
                "frontend",
                "execution",
                "setting",
                "session",
                "command",
                "keyspace",
                "index",
                "snapshot",
                "memory",
                "store",
                "journal",
                "statistics",
                "lock",
                "bundle");
        List<String> above = new ArrayList<>(List.of("io.mortise.core"));
        for (String layer : layers) {
            String name = "io.mortise.core." + layer;
            noClasses()
                    .that()
                    .resideInAPackage(name)
                    .should()
                    .dependOnClassesThat()
                    .resideInAnyPackage(above.toArray(String[]::new))
                    .check(PRODUCT);
            above.add(name);
        }
        classes()
                .that()
                .resideInAPackage("io.mortise.core..")
                .should()
                .resideInAnyPackage(above.toArray(String[]::new))
                .check(PRODUCT);
    }

    @Test
    void theApiNeedsOnlyTheJdk() {
        classes()
                .that()
                .resideInAPackage("io.mortise.api..")
                .should()
                .onlyDependOnClassesThat()
                .resideInAnyPackage(
                        "io.mortise.api..", "java..", "javax.net.ssl", "org.jspecify..", "org.osgi.annotation..")
                .check(PRODUCT);
    }

    @Test
    void onlyTheFrontEndAndTheConsoleKnowNetty() {
        confine("io.netty..", "io.mortise.[resp|console]..");
    }

    @Test
    void onlyTheHostKnowsFelixAndLogback() {
        confine("org.apache.felix..", "io.mortise.host.framework");
        confine("ch.qos.logback..", "io.mortise.host..");
    }

    @Test
    void bundlesLogOnlyInWaysThatAnEmbeddingProgramsOlderSlf4jHas() {
        confine("org.slf4j.event..", "io.mortise.host..");
        confine("org.slf4j.spi..", "io.mortise.host..");
    }

    @Test
    void modulesAndEnginesUseOnlyWhatAnotherExports() {
        DescribedPredicate<JavaClass> exported =
                describe("exported", type -> type.getPackage().isAnnotatedWith(Export.class));
        slices().assignedFrom(new ByJar())
                .should()
                .notDependOnEachOther()
                .ignoreDependency(DescribedPredicate.alwaysTrue(), exported)
                // These libraries are inside each bundle that uses them.
                .ignoreDependency(
                        DescribedPredicate.alwaysTrue(),
                        resideInAnyPackage("io.mortise.engines.common..", "io.mortise.engines.paged.."))
                .check(PRODUCT);
    }

    @Test
    void staticFieldsAreConstants() {
        DescribedPredicate<JavaClass> madeToChange = resideInAnyPackage(
                        "java.util.concurrent.atomic", "java.util.concurrent.locks")
                .or(assignableTo(AbstractCollection.class))
                .or(assignableTo(AbstractMap.class))
                .or(assignableTo(RandomGenerator.class))
                .or(belongToAnyOf(ThreadLocal.class, StringBuilder.class, ConcurrentMap.class));
        fields().that()
                .areStatic()
                .and()
                .doNotHaveModifier(JavaModifier.SYNTHETIC)
                .should()
                .beFinal()
                .andShould()
                .notHaveRawType(madeToChange)
                .because("several servers can share a JVM")
                .check(PRODUCT);
    }

    @Test
    void onlyAMainClassEndsTheProcessOrUsesItsProperties() {
        Set<String> forbidden = Set.of(
                "System.exit",
                "Runtime.exit",
                "Runtime.halt",
                "Runtime.addShutdownHook",
                "System.getenv",
                "System.getProperty",
                "System.getProperties",
                "System.setProperty",
                "System.setProperties",
                "System.clearProperty",
                "Boolean.getBoolean",
                "Integer.getInteger",
                "Long.getLong");
        DescribedPredicate<JavaAccess<?>> processWide = describe(
                "the call is one of " + forbidden,
                call -> forbidden.contains(
                        call.getTargetOwner().getName().replace("java.lang.", "") + "." + call.getName()));
        noClasses()
                .that(describe(
                        "have no main method",
                        type -> type.tryGetMethod("main", String[].class).isEmpty()))
                .should()
                .accessTargetWhere(processWide)
                .because("the server can be embedded")
                .check(PRODUCT);
    }

    @Test
    void everyPackageIsDescribedAndNullMarked() {
        DescribedPredicate<JavaClass> inMarkedPackage = describe(
                "in a package with a @NullMarked package-info",
                type -> type.getPackage().isAnnotatedWith(NullMarked.class));
        classes().should(be(inMarkedPackage)).check(PRODUCT);
    }

    private static void confine(String library, String user) {
        noClasses()
                .that()
                .resideOutsideOfPackage(user)
                .should()
                .dependOnClassesThat()
                .resideInAPackage(library)
                .check(PRODUCT);
    }

    /** Makes a slice of each module and engine, whatever its packages are called. */
    private static final class ByJar implements SliceAssignment {

        @Override
        public SliceIdentifier getIdentifierOf(JavaClass type) {
            return type.getSource()
                    .filter(source -> MODULE_OR_ENGINE.test(type))
                    .map(source -> source.getUri().toString())
                    .map(uri -> SliceIdentifier.of(uri.substring(0, uri.lastIndexOf("/io/mortise/"))))
                    .orElse(SliceIdentifier.ignore());
        }

        @Override
        public String getDescription() {
            return "the jars of modules and engines";
        }
    }
}
