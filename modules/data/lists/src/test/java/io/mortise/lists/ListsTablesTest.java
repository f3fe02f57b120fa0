package io.mortise.lists;

import io.mortise.testkit.server.CommandTables;

final class ListsTablesTest extends CommandTables {}
