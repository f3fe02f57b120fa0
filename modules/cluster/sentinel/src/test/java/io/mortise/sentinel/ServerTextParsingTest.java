package io.mortise.sentinel;

import static org.assertj.core.api.Assertions.assertThat;

import io.mortise.coordination.Address;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** What a sentinel makes of the text that servers give it. */
class ServerTextParsingTest {

    private static final String ID = "a".repeat(40);

    @Test
    void replicasAreRankedByPriorityThenByDataThenById() {
        ServerInfo favoured = info("run_id:z", "slave_priority:9", "slave_repl_offset:1");
        ServerInfo ahead = info("run_id:y", "slave_priority:10", "slave_repl_offset:10");
        ServerInfo first = info("run_id:a", "slave_priority:10", "slave_repl_offset:9");
        ServerInfo last = info("run_id:b", "slave_priority:10", "slave_repl_offset:9");
        assertThat(Stream.of(last, first, ahead, favoured).sorted(FailoverDriver.BEST_FIRST))
                .containsExactly(favoured, ahead, first, last);
    }

    @Test
    void aReplicaThatHasDivergedOrNeverSyncedIsNotPromoted() {
        String neverLinked = "master_link_down_since_seconds:-1";
        assertThat(List.of(
                        info("slave_priority:0", "slave_repl_offset:9"),
                        info("master_link_stopped:1", "slave_repl_offset:9"),
                        info(neverLinked, "slave_repl_offset:1")))
                .noneMatch(ServerInfo::isPromotable);
        assertThat(List.of(
                        info(neverLinked, "slave_repl_offset:9"),
                        info("master_link_down_since_seconds:2", "master_link_stopped:0", "slave_repl_offset:0")))
                .allMatch(ServerInfo::isPromotable);
    }

    @Test
    void onlyReplicasWithUsableAddressesAreFound() {
        ServerInfo info = info(
                "role:master",
                "slave0:ip=10.0.0.2,port=6380,state=online,offset=5,lag=0",
                "slave1:ip=::1,port=6381,state=online",
                "slave2:ip=10.0.0.3,port=0,state=wait_bgsave",
                "slave3:ip=a-name,port=6382",
                "slave4:ip=10.0.0.4 x,port=6383",
                "slave_expires_tracked_keys:0");
        assertThat(info.replicas()).containsExactlyInAnyOrder(new Address("10.0.0.2", 6380), new Address("::1", 6381));
    }

    @Test
    void neitherKindOfSentinelTakesTheOthersHello() {
        Hello hello = new Hello(ID, new Address("::1", 26379), "name", "");
        String fromRedis = "10.0.0.1,26379," + ID + ",0,name,10.0.0.2,6379,0";
        assertThat(Hello.parse(hello.text())).isEqualTo(hello);
        assertThat(Hello.isFromRedis(hello.text())).isFalse();
        assertThat(Hello.isFromRedis(fromRedis)).isTrue();
        assertThat(List.of(
                        fromRedis,
                        "",
                        hello.text().replace("26379", "65535"),
                        hello.text().replace("::1", "a\nb")))
                .allSatisfy(text -> assertThat(Hello.parse(text)).isNull());
    }

    private static ServerInfo info(String... lines) {
        return ServerInfo.parse(0, String.join("\r\n", lines), new SentinelOptions());
    }
}
