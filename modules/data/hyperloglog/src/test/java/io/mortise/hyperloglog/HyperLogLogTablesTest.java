package io.mortise.hyperloglog;

import io.mortise.testkit.server.CommandTables;

final class HyperLogLogTablesTest extends CommandTables {}
