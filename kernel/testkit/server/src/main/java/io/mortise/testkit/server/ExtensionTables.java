package io.mortise.testkit.server;

import static org.assertj.core.api.Assertions.assertThat;

import io.mortise.api.Extension;
import io.mortise.api.host.StartupException;
import io.mortise.testkit.Engine;
import io.mortise.testkit.SharedServer;
import io.mortise.testkit.table.Tables;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicNode;
import org.junit.jupiter.api.TestFactory;

/** Like {@link CommandTables}, for a module that the shared server lacks because no other module's tests need it. */
public abstract class ExtensionTables {

    /** The module's extension. */
    protected abstract Extension extension();

    @TestFactory
    final Stream<DynamicNode> repliesEqualTheRecordedOnes() throws IOException, StartupException {
        SharedServer<InProcessServer> server = new SharedServer<>(InProcessServer.startShippedWith(extension()));
        Path module = Path.of("").toAbsolutePath();
        List<DynamicNode> tests = Tables.testsOf(module, List.of(Engine.HEAP), engine -> server.reset());
        assertThat(tests).as("tables of %s", module).isNotEmpty();
        return tests.stream().onClose(server::close);
    }
}
