package io.mortise.scripting;

import io.mortise.testkit.server.CommandTables;

final class ScriptingTablesTest extends CommandTables {}
