package io.mortise.testkit.table;

import static org.junit.jupiter.api.DynamicContainer.dynamicContainer;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import io.mortise.testkit.Engine;
import io.mortise.testkit.TestOptions;
import io.mortise.testkit.TestServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicNode;

/** Turns a module's tables into JUnit tests. */
public final class Tables {
    /** Where a module keeps its tables. They are read from the sources, because recording writes to them. */
    public static final Path FOLDER = Path.of("src/test/resources/tables");

    private Tables() {}

    /**
     * Returns a test for each case and engine. With {@code -Drecord}, it first records the tables.
     *
     * @param module the module's folder
     * @param emptyServer gives each case a server on the engine, with no data and default settings
     */
    public static List<DynamicNode> testsOf(Path module, List<Engine> engines, Function<Engine, TestServer> emptyServer)
            throws IOException {
        List<DynamicNode> tests = new ArrayList<>();
        for (Path file : filesOf(module)) {
            if (TestOptions.records()) {
                Table.read(file).record();
            }
            Table table = Table.read(file);
            for (Engine engine : engines) {
                tests.add(dynamicContainer(
                        module.getFileName() + "/" + file.getFileName() + " on " + engine,
                        table.cases().stream()
                                .map(each -> dynamicTest(
                                        each.name(), () -> each.verify(file, engine, emptyServer.apply(engine))))));
            }
        }
        return tests;
    }

    private static List<Path> filesOf(Path module) throws IOException {
        try (Stream<Path> files = Files.walk(module.resolve(FOLDER))) {
            return files.filter(file -> file.toString().endsWith(".txt"))
                    .sorted()
                    .toList();
        }
    }
}
