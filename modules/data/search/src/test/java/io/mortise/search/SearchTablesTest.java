package io.mortise.search;

import io.mortise.api.Extension;
import io.mortise.testkit.server.ExtensionTables;

class SearchTablesTest extends ExtensionTables {

    @Override
    protected Extension extension() {
        return new SearchExtension();
    }
}
