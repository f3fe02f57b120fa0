package io.mortise.resp;

import io.mortise.testkit.server.CommandTables;

final class ProtocolTablesTest extends CommandTables {}
