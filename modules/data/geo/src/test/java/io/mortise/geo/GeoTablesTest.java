package io.mortise.geo;

import io.mortise.testkit.server.CommandTables;

final class GeoTablesTest extends CommandTables {}
