package io.mortise.distribution.architecture;

import static com.tngtech.archunit.base.DescribedPredicate.describe;
import static com.tngtech.archunit.base.DescribedPredicate.not;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAPackage;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;

import com.tngtech.archunit.base.DescribedPredicate;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The data types and the extras prove that the API is enough to write a plug-in. */
class ApiOnlyModulesTest {

    /** The engine package has an API name, but is in the SPI's jar. */
    private static final DescribedPredicate<JavaClass> API =
            resideInAPackage("io.mortise.api..").and(not(resideInAPackage("io.mortise.api.engine..")));

    /** What these modules export for each other, as plug-ins may. This test checks those packages too. */
    private static final DescribedPredicate<JavaClass> SHARED =
            resideInAPackage("io.mortise.vectorindex").or(resideInAPackage("io.mortise.json.reader"));

    static List<Path> modules() throws IOException {
        try (Stream<Path> data = Files.list(Path.of("../../modules/data"));
                Stream<Path> extras = Files.list(Path.of("../../modules/extras"))) {
            return Stream.concat(data, extras)
                    .filter(folder -> Files.exists(folder.resolve("pom.xml")))
                    .sorted()
                    .toList();
        }
    }

    @ParameterizedTest
    @MethodSource("modules")
    void theModuleUsesNothingOfMortiseButTheApi(Path module) {
        JavaClasses own = new ClassFileImporter().importPath(module.resolve("target/classes"));
        DescribedPredicate<JavaClass> inModule = describe(
                "in " + module, type -> own.contain(type.getBaseComponentType().getName()));

        noClasses()
                .should()
                .dependOnClassesThat(resideInAPackage("io.mortise..")
                        .and(not(API))
                        .and(not(SHARED))
                        .and(not(inModule)))
                .check(own);
    }
}
