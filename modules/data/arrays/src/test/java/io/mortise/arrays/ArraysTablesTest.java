package io.mortise.arrays;

import io.mortise.testkit.server.CommandTables;

final class ArraysTablesTest extends CommandTables {}
