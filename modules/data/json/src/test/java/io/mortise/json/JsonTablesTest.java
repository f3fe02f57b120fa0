package io.mortise.json;

import io.mortise.testkit.server.CommandTables;

final class JsonTablesTest extends CommandTables {}
