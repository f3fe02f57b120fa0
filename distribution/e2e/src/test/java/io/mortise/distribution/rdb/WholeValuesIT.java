package io.mortise.distribution.rdb;

import static org.assertj.core.api.Assertions.assertThat;

import io.mortise.client.ByteString;
import io.mortise.client.Reply;
import io.mortise.client.RespClient;
import io.mortise.distribution.differential.StreamReplies;
import io.mortise.distribution.fixture.Servers;
import io.mortise.distribution.fixture.WithServers;
import io.mortise.testkit.NeedsPeer;
import io.mortise.testkit.Peer;
import io.mortise.testkit.RequestSyntax;
import io.mortise.testkit.ServerProcess;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The commands that carry a whole value must carry what no other command could put back. */
@WithServers
@NeedsPeer
class WholeValuesIT {
    /** Ids stay pending that were trimmed, that were deleted, and that lie above the stream's last id. */
    private static final List<String> ORIGINALS = List.of(
            "XADD stream 1 a 1",
            "XADD stream 2 a 2",
            "XADD stream 3 a 3",
            "XADD stream 4 a 4",
            "XGROUP CREATE stream g 0",
            "XREADGROUP GROUP g ann COUNT 3 STREAMS stream >",
            "XGROUP CREATECONSUMER stream g idle",
            "XTRIM stream MINID 2",
            "XDEL stream 3",
            "XADD rewound 9 a 1",
            "XGROUP CREATE rewound g 0",
            "XREADGROUP GROUP g bob STREAMS rewound >",
            "XTRIM rewound MAXLEN 0",
            "XSETID rewound 5",
            "HSET hash lasting 1 brief 2",
            "HPEXPIREAT hash 9999999999999 FIELDS 1 brief");

    private static final List<String> KEYS = List.of("stream", "rewound", "hash");
    private static final long EXPIRES_AT = 8_888_888_888_888L;

    @Test
    void restoredCopiedMovedAndRenamedValuesAreReplayedWhole(Servers servers, @TempDir Path path) {
        SavedDataFolder folder = new SavedDataFolder(path, true);
        List<Reply> expected;
        try (RespClient source = servers.peer(Peer.REDIS_7_4).connect();
                ServerProcess mortise = folder.mortise();
                RespClient client = mortise.connect()) {
            ORIGINALS.forEach(write -> source.require(RequestSyntax.parse(write).arguments()));
            client.require("SET", "arrived", "in the way");
            for (String key : KEYS) {
                source.require("PEXPIREAT", key, EXPIRES_AT);
                client.require(
                        "RESTORE",
                        "arrived",
                        EXPIRES_AT,
                        source.require("DUMP", key).bytes(),
                        "REPLACE",
                        "ABSTTL");
                client.require("COPY", "arrived", "copy");
                client.require("RENAME", "copy", key);
                client.require("MOVE", key, 1);
            }
            expected = state(source, 0);

            assertThat(state(client, 1)).isEqualTo(expected);
            client.require("DEBUG", "LOADAOF");
            assertThat(state(client, 1)).isEqualTo(expected);
        }
        try (ServerProcess redis = folder.peer(Peer.REDIS_7_4);
                RespClient client = redis.connect()) {
            assertThat(state(client, 1)).isEqualTo(expected);
        }
    }

    @Test
    void valkeyRestoresWhatMortiseDumps(Servers servers) {
        try (RespClient mortise = servers.mortise().connect();
                RespClient valkey = servers.peer(Peer.VALKEY_9_1).connect()) {
            ORIGINALS.forEach(
                    write -> mortise.require(RequestSyntax.parse(write).arguments()));
            valkey.require(
                    "RESTORE", "stream", 0, mortise.require("DUMP", "stream").bytes());
            valkey.require(
                    "FUNCTION", "RESTORE", mortise.require("FUNCTION", "DUMP").bytes(), "FLUSH");
            valkey.require("FUNCTION", "FLUSH");

            assertThat(valkey.require("XPENDING", "stream", "g")).isEqualTo(mortise.require("XPENDING", "stream", "g"));
            assertThat(version(mortise.require("DUMP", "hash").bytes())).isEqualTo(12);
            mortise.require("HPERSIST", "hash", "FIELDS", 1, "brief");
            assertThat(version(mortise.require("DUMP", "hash").bytes())).isEqualTo(11);
        }
    }

    private static int version(ByteString payload) {
        byte[] bytes = payload.toArray();
        return bytes[bytes.length - Long.BYTES - Short.BYTES];
    }

    private static List<Reply> state(RespClient client, int database) {
        client.require("SELECT", database);
        List<Reply> state = new ArrayList<>();
        KEYS.forEach(key -> state.add(client.require("PEXPIRETIME", key)));
        for (String key : List.of("stream", "rewound")) {
            Reply full = client.require("XINFO", "STREAM", key, "FULL", "COUNT", 0);
            state.add(StreamReplies.without(full, Set.of("radix-tree-keys", "radix-tree-nodes")));
        }
        state.add(client.require("HPEXPIRETIME", "hash", "FIELDS", 2, "lasting", "brief"));
        return state;
    }
}
