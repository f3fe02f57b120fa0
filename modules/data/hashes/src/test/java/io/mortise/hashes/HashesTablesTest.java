package io.mortise.hashes;

import io.mortise.testkit.server.CommandTables;

final class HashesTablesTest extends CommandTables {}
