package io.mortise.distribution.table;

import static org.assertj.core.api.Assertions.assertThat;

import io.mortise.distribution.fixture.Servers;
import io.mortise.distribution.fixture.WithServers;
import io.mortise.testkit.Engine;
import io.mortise.testkit.TestOptions;
import io.mortise.testkit.table.Tables;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicNode;
import org.junit.jupiter.api.TestFactory;

/** Runs every module's tables on every engine, with the bundles as they are shipped. */
@WithServers
final class TableIT {
    @TestFactory
    List<DynamicNode> repliesEqualTheRecordedOnes(Servers servers) throws IOException {
        List<DynamicNode> tests = new ArrayList<>();
        for (Path module : Stream.concat(modulesWithTables("kernel"), modulesWithTables("modules"))
                .toList()) {
            if (TestOptions.selects(module.getFileName().toString())) {
                tests.addAll(Tables.testsOf(module, List.of(Engine.values()), servers::mortise));
            }
        }
        return tests;
    }

    private static Stream<Path> modulesWithTables(String folder) throws IOException {
        try (Stream<Path> folders = Files.walk(Path.of("../..", folder), 2)) {
            List<Path> modules = folders.filter(module -> Files.isDirectory(module.resolve(Tables.FOLDER)))
                    .sorted()
                    .toList();
            assertThat(modules).as("modules with tables in %s", folder).isNotEmpty();
            return modules.stream();
        }
    }
}
