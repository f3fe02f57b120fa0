package io.mortise.probabilistic;

import io.mortise.testkit.server.CommandTables;

final class ProbabilisticTablesTest extends CommandTables {}
