package io.mortise.distribution.table;

import static org.junit.jupiter.api.DynamicContainer.dynamicContainer;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import io.mortise.distribution.fixture.Engine;
import io.mortise.distribution.fixture.Servers;
import io.mortise.distribution.fixture.TestOptions;
import io.mortise.distribution.fixture.WithServers;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicNode;
import org.junit.jupiter.api.TestFactory;

@WithServers
final class TableIT {
    /** The sources rather than the class path, because recording writes to them. */
    private static final Path TABLES = Path.of("src/test/resources/tables");

    @TestFactory
    List<DynamicNode> repliesEqualTheRecordedOnes(Servers servers) throws IOException {
        List<DynamicNode> tests = new ArrayList<>();
        for (Path file : selectedFiles()) {
            if (TestOptions.records()) {
                Table.read(file).record(servers);
            }
            Table table = Table.read(file);
            for (Engine engine : Engine.values()) {
                tests.add(dynamicContainer(
                        TABLES.relativize(file) + " on " + engine,
                        table.cases().stream()
                                .map(each -> dynamicTest(
                                        each.name(), () -> each.verify(file, engine, servers.mortise(engine))))));
            }
        }
        return tests;
    }

    private static List<Path> selectedFiles() throws IOException {
        try (Stream<Path> files = Files.walk(TABLES)) {
            return files.filter(file -> file.toString().endsWith(".txt"))
                    .filter(file -> TestOptions.selects(
                            TABLES.relativize(file).getName(0).toString()))
                    .sorted()
                    .toList();
        }
    }
}
