package io.mortise.testkit.server;

import static org.assertj.core.api.Assertions.assertThat;

import io.mortise.testkit.Engine;
import io.mortise.testkit.SharedServer;
import io.mortise.testkit.table.Tables;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.DynamicNode;
import org.junit.jupiter.api.TestFactory;

/**
 * A test class that extends this one runs its module's tables on the heap engine. The end-to-end test {@code TableIT}
 * runs the same files on every engine.
 */
@WithServer
public abstract class CommandTables {
    @TestFactory
    final List<DynamicNode> repliesEqualTheRecordedOnes(SharedServer<?> server) throws IOException {
        Path module = Path.of("").toAbsolutePath();
        List<DynamicNode> tests = Tables.testsOf(module, List.of(Engine.HEAP), engine -> server.reset());
        assertThat(tests).as("tables of %s", module).isNotEmpty();
        return tests;
    }
}
