package io.mortise.keys;

import io.mortise.testkit.server.CommandTables;

final class KeysTablesTest extends CommandTables {}
