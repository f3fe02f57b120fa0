package io.mortise.transactions;

import io.mortise.testkit.server.CommandTables;

final class TransactionsTablesTest extends CommandTables {}
