package io.mortise.distribution.table;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicContainer.dynamicContainer;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import io.mortise.distribution.fixture.Engine;
import io.mortise.distribution.fixture.Servers;
import io.mortise.distribution.fixture.TestOptions;
import io.mortise.distribution.fixture.WithServers;
import io.mortise.testkit.ServerProcess;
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
                                        each.name(), () -> check(file, each, engine, servers.mortise(engine))))));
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

    private static void check(Path file, TableCase tableCase, Engine engine, ServerProcess server) {
        assertThat(tableCase.steps()).as("steps of '%s'", tableCase.name()).isNotEmpty();
        String differences = tableCase.play(server).entrySet().stream()
                .filter(played -> !played.getKey().accepts(played.getValue()))
                .filter(played -> !(engine.mayDiffer(played.getKey().request())
                        && played.getValue().startsWith("\"")))
                .map(played -> describe(file, played.getKey(), played.getValue()))
                .collect(joining());
        if (!differences.isEmpty()) {
            throw new AssertionError(tableCase.name() + differences);
        }
    }

    private static String describe(Path file, Step step, String reply) {
        String expected = step.expectation().map(Expectation::text).orElse("nothing yet; run with -Drecord");
        return "%n%s:%d: %s%n  recorded: %s%n  actual:   %s"
                .formatted(TABLES.relativize(file), step.line(), step.source(), expected, reply);
    }
}
