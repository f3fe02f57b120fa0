package io.mortise.bitmaps;

import io.mortise.testkit.server.CommandTables;

final class BitmapsTablesTest extends CommandTables {}
