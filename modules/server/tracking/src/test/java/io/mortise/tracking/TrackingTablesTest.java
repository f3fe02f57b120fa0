package io.mortise.tracking;

import io.mortise.testkit.server.CommandTables;

final class TrackingTablesTest extends CommandTables {}
