package io.mortise.arrays;

import io.mortise.api.Extension;
import io.mortise.testkit.server.ExtensionTables;

final class ArraysTablesTest extends ExtensionTables {
    @Override
    protected Extension extension() {
        return new ArraysExtension();
    }
}
