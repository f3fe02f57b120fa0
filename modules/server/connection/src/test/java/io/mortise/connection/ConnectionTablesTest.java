package io.mortise.connection;

import io.mortise.testkit.server.CommandTables;

final class ConnectionTablesTest extends CommandTables {}
