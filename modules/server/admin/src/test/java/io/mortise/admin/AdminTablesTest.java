package io.mortise.admin;

import io.mortise.testkit.server.CommandTables;

final class AdminTablesTest extends CommandTables {}
