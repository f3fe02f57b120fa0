package io.mortise.distribution.replication;

import static io.mortise.distribution.replication.ReplicationChecks.ask;
import static org.assertj.core.api.Assertions.assertThat;

import io.mortise.distribution.fixture.Servers;
import io.mortise.distribution.fixture.WithServers;
import io.mortise.testkit.ServerProcess;
import java.io.IOException;
import java.util.HexFormat;
import org.junit.jupiter.api.Test;

/** Plays a Redis 8 primary with RedisJSON: its RDB file has CBOR, and its stream has the commands as the clients sent them. */
@WithServers
class JsonReplicaIT {

    private static final String SNAPSHOT = "524544495330303134" // REDIS0014
            + "fe00" + "07" + "03646f63" // Database 0, a module value, the key "doc".
            + "8145e25238df912c04" // ReJSON-RL, version 4.
            + "05" + "10" + "a3" + "616ed84843010203" + "61736178" + "6162f5" + "00"; // {"n":[1,2,3],"s":"x","b":true}

    @Test
    void aReplicaLoadsVersion4AndAppliesEveryWriteCommand(Servers servers) throws IOException {
        ServerProcess replica = servers.mortise();
        byte[] file = HexFormat.of().parseHex(SNAPSHOT + "ff" + "00".repeat(8));
        try (FakePrimary primary = new FakePrimary()) {
            ask(replica, "REPLICAOF", ReplicationChecks.HOST, primary.port());
            primary.accept();
            primary.sendSnapshot(file.length, file);
            primary.awaitApplied(primary.stream(
                    "JSON.ARRAPPEND doc $.n 4 5",
                    "JSON.ARRINSERT doc .n 0 0",
                    "JSON.ARRPOP doc FORMAT EXPAND $.n", // Only a RESP3 client may send this.
                    "JSON.ARRPOP doc $.n last", // RedisJSON takes this index for -1.
                    "JSON.ARRTRIM doc $.n 1 -1",
                    "JSON.NUMINCRBY doc $.n[*] 1",
                    "JSON.NUMMULTBY doc $.n[0] 1.5",
                    "JSON.NUMPOWBY doc $.n[1] 2",
                    "JSON.STRAPPEND doc $.s \"\\\"y\\\"\"",
                    "JSON.TOGGLE doc $.b",
                    "JSON.MSET doc $.gone 1 other $ [0]",
                    "JSON.SET doc $.v [0.12345] NX FPHA FP16",
                    "JSON.MERGE doc $.z 7",
                    "JSON.CLEAR doc $.z",
                    "JSON.DEL doc $.gone",
                    "JSON.FORGET other",
                    // RedisJSON skips the match at which the value would be nested too deeply.
                    "JSON.SET deep $ [0,[0]]",
                    "JSON.SET deep \"$..[?(@==0)]\" " + "[".repeat(126) + "]".repeat(126)));

            assertThat(ask(replica, "JSON.GET", "doc").text())
                    .isEqualTo("{\"n\":[3.0,9,4],\"s\":\"xy\",\"b\":false,\"z\":0,\"v\":[0.1235]}");
            assertThat(ask(replica, "JSON.GET", "deep").text())
                    .startsWith("[[[[")
                    .endsWith("]]],[0]]");
            assertThat(ask(replica, "DBSIZE").integer()).isEqualTo(2);
        } finally {
            ask(replica, "REPLICAOF", "NO", "ONE");
        }
    }
}
