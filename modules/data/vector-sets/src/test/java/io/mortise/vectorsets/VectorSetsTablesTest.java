package io.mortise.vectorsets;

import io.mortise.testkit.server.CommandTables;

final class VectorSetsTablesTest extends CommandTables {}
