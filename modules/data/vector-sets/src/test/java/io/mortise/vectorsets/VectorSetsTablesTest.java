package io.mortise.vectorsets;

import io.mortise.api.Extension;
import io.mortise.testkit.server.ExtensionTables;

final class VectorSetsTablesTest extends ExtensionTables {
    @Override
    protected Extension extension() {
        return new VectorSetsExtension();
    }
}
