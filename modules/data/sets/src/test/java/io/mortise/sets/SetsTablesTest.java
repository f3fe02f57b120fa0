package io.mortise.sets;

import io.mortise.testkit.server.CommandTables;

final class SetsTablesTest extends CommandTables {}
