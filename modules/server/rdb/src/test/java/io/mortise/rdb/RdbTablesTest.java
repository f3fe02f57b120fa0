package io.mortise.rdb;

import io.mortise.testkit.server.CommandTables;

final class RdbTablesTest extends CommandTables {}
