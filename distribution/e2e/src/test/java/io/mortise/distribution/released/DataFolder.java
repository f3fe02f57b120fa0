package io.mortise.distribution.released;

import io.mortise.distribution.fixture.Servers;
import io.mortise.testkit.Engine;
import io.mortise.testkit.ServerProcess;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** The ways in which a standalone server stores its data. A release has a zip of each, all with the same contents. */
enum DataFolder {
    RDB(Engine.HEAP, "--save 3600 1"),
    /** An AOF that was never rewritten, from a server that was killed. */
    AOF_AFTER_CRASH(Engine.HEAP, "--appendonly yes"),
    AOF_WITH_COMMAND_BASE(Engine.HEAP, "--appendonly yes --aof-use-rdb-preamble no"),
    /** As under default settings: an RDB file, and an AOF whose base is in RDB format. */
    AOF_AND_RDB(Engine.HEAP, "--appendonly yes --save 3600 1"),
    /** The engine's stores are the only copy. */
    CHRONICLE(Engine.CHRONICLE, "--appendonly no"),
    /** The engine's stores are the only copy. */
    MAPDB(Engine.MAPDB, "--appendonly no");

    final Engine engine;
    private final String flags;

    DataFolder(Engine engine, String flags) {
        this.engine = engine;
        this.flags = flags;
    }

    ServerProcess startServer(Path folder, Path plugins) {
        List<String> all = new ArrayList<>(List.of("--dir", folder.toString(), "--enable-debug-command", "local"));
        all.addAll(List.of(flags.split(" ")));
        return Servers.startMortise(engine, Map.of("MORTISE_PLUGINS", plugins.toString()), all.toArray(String[]::new));
    }

    boolean hasRewrittenAof() {
        return this == AOF_WITH_COMMAND_BASE || this == AOF_AND_RDB;
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
