package io.mortise.distribution.rdb;

import io.mortise.client.RespClient;
import io.mortise.distribution.fixture.Servers;
import io.mortise.testkit.Engine;
import io.mortise.testkit.Peer;
import io.mortise.testkit.ServerProcess;
import java.nio.file.Path;
import java.util.Map;

/** A data folder on which one server after another is started. */
record SavedDataFolder(Path path, boolean appendOnly) {

    ServerProcess mortise() {
        return Servers.startMortise(Engine.HEAP, Map.of(), flags());
    }

    ServerProcess peer(Peer peer) {
        return peer.start(flags());
    }

    Path dump() {
        return path.resolve("dump.rdb");
    }

    static void ask(ServerProcess server, Object... request) {
        try (RespClient client = server.connect()) {
            client.require(request);
        }
    }

    private String[] flags() {
        return new String[] {
            "--dir",
            path.toString(),
            "--appendonly",
            appendOnly ? "yes" : "no",
            "--appendfsync",
            "no",
            "--enable-debug-command",
            "local"
        };
    }
}
