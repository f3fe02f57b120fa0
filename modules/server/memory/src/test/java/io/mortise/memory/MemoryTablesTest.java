package io.mortise.memory;

import io.mortise.testkit.server.CommandTables;

final class MemoryTablesTest extends CommandTables {}
