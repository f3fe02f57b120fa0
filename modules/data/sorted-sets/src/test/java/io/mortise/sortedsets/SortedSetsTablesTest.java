package io.mortise.sortedsets;

import io.mortise.testkit.server.CommandTables;

final class SortedSetsTablesTest extends CommandTables {}
