package io.mortise.sort;

import io.mortise.testkit.server.CommandTables;

final class SortTablesTest extends CommandTables {}
