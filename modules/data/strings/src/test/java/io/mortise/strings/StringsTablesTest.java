package io.mortise.strings;

import io.mortise.testkit.server.CommandTables;

final class StringsTablesTest extends CommandTables {}
