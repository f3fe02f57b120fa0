package io.mortise.monitoring;

import io.mortise.testkit.server.CommandTables;

final class MonitoringTablesTest extends CommandTables {}
