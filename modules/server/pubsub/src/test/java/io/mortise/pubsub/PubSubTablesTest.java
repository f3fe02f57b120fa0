package io.mortise.pubsub;

import io.mortise.testkit.server.CommandTables;

final class PubSubTablesTest extends CommandTables {}
