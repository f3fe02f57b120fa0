package io.mortise.access;

import io.mortise.testkit.server.CommandTables;

final class AccessTablesTest extends CommandTables {}
