package io.mortise.streams;

import io.mortise.testkit.server.CommandTables;

final class StreamsTablesTest extends CommandTables {}
