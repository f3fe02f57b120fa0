package io.mortise.distribution.host;

import static org.assertj.core.api.Assertions.assertThat;

import io.mortise.client.Reply;
import io.mortise.client.Request;
import io.mortise.client.RespClient;
import io.mortise.distribution.differential.StreamReplies;
import io.mortise.distribution.fixture.Servers;
import io.mortise.distribution.fixture.WithServers;
import io.mortise.testkit.Engine;
import io.mortise.testkit.NeedsPeer;
import io.mortise.testkit.Peer;
import io.mortise.testkit.RequestSyntax;
import io.mortise.testkit.ServerProcess;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@WithServers
@NeedsPeer
class StreamJournalIT {
    private static final List<String> WRITES = List.of(
            "XGROUP CREATE s g $ MKSTREAM",
            "XADD s 1-* a 1",
            "XADD s 2 a 2 b 3",
            "XADD s 3 a 3",
            "XADD s 4 a 4",
            "XADD s * a 5",
            "XADD s * a 6",
            "XGROUP CREATE s other 2 ENTRIESREAD 2",
            "XGROUP CREATECONSUMER s g idle",
            "XREADGROUP GROUP g ann COUNT 4 STREAMS s >",
            "XREADGROUP GROUP other bob NOACK COUNT 1 STREAMS s >",
            "XREADGROUP GROUP g ann COUNT 1 STREAMS s 0",
            "XCLAIM s g bob 0 2 IDLE 60000 RETRYCOUNT 9",
            "XCLAIM s other bob 0 1 FORCE LASTID 4",
            "XDEL s 3",
            "XAUTOCLAIM s g cy 30000 0",
            "XACK s g 4",
            "XADD s MAXLEN ~ 3 * a 7",
            "XGROUP DELCONSUMER s g cy",
            "XGROUP SETID s g 0 ENTRIESREAD 0",
            "XTRIM s MINID 5",
            "XSETID s 99999999999999 ENTRIESADDED 50 MAXDELETEDID 4",
            "XGROUP DESTROY s other",
            "XTRIM s MAXLEN 0");

    @Test
    void redisReachesTheSameStateFromTheJournalAfterEveryWrite(Servers servers, @TempDir Path plugins)
            throws Exception {
        ProbeJar.write(plugins.resolve("probe.jar"), 1);
        try (RespClient redis = servers.peer(Peer.REDIS_7_4).connect();
                ServerProcess server =
                        Servers.startMortise(Engine.HEAP, Map.of("MORTISE_PLUGINS", plugins.toString()));
                RespClient mortise = server.connect()) {
            mortise.require("CONFIG", "SET", "stream-node-max-entries", 2);
            mortise.require("PROBE.JOURNAL");
            for (String write : WRITES) {
                mortise.require(RequestSyntax.parse(write).arguments());
                replay(mortise.require("PROBE.JOURNAL"), redis);
                assertThat(state(mortise)).as(write).matches(actual -> StreamReplies.INFO.agree(state(redis), actual));
            }
        }
    }

    private static void replay(Reply journal, RespClient redis) {
        redis.sendRaw(journal.bytes().toArray());
        redis.send(Request.of("ECHO", "end"));
        for (Reply reply = redis.read(); !reply.toString().equals("\"end\""); reply = redis.read()) {
            assertThat(reply.isError()).as("%s", reply).isFalse();
        }
    }

    /** A consumer's activity is not journalled. */
    private static Reply state(RespClient client) {
        Reply full = client.require("XINFO", "STREAM", "s", "FULL", "COUNT", 0);
        return StreamReplies.without(full, Set.of("active-time"));
    }
}
