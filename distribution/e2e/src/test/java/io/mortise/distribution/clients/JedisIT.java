package io.mortise.distribution.clients;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.mortise.distribution.fixture.Servers;
import io.mortise.distribution.fixture.WithServers;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;
import redis.clients.jedis.DefaultJedisClientConfig;
import redis.clients.jedis.HostAndPort;
import redis.clients.jedis.Jedis;
import redis.clients.jedis.Pipeline;
import redis.clients.jedis.RedisProtocol;
import redis.clients.jedis.Response;
import redis.clients.jedis.exceptions.JedisDataException;
import redis.clients.jedis.params.ScanParams;
import redis.clients.jedis.params.SetParams;
import redis.clients.jedis.resps.ScanResult;
import redis.clients.jedis.resps.Tuple;

@WithServers
@ParameterizedClass
@EnumSource(names = {"RESP2", "RESP3"})
final class JedisIT {
    private final RedisProtocol protocol;
    private final Jedis jedis;

    JedisIT(RedisProtocol protocol, Servers servers) {
        this.protocol = protocol;
        jedis = new Jedis(
                new HostAndPort("127.0.0.1", servers.mortise().port()),
                DefaultJedisClientConfig.builder()
                        .protocol(protocol)
                        .database(2)
                        .clientName("shop")
                        .timeoutMillis(30_000)
                        .build());
    }

    @AfterEach
    void disconnect() {
        jedis.close();
    }

    @Test
    void handshakeSetsProtocolDatabaseAndNames() {
        assertThat(jedis.clientInfo())
                .contains(" resp=" + protocol.version(), " db=2 ", " name=shop ", " lib-name=jedis");
    }

    @Test
    void readsBackEveryType() {
        byte[] binary = {0, -1, '\r', '\n'};
        jedis.set(binary, binary, SetParams.setParams().nx().ex(100));
        jedis.hset("hash", Map.of("a", "1", "b", "2"));
        jedis.rpush("list", "a", "b");
        jedis.sadd("set", "a", "b");
        jedis.zadd("zset", Map.of("a", 1.5, "b", Double.NEGATIVE_INFINITY));

        assertThat(jedis.get(binary)).isEqualTo(binary);
        assertThat(jedis.ttl(binary)).isBetween(50L, 100L);
        assertThat(jedis.get("missing")).isNull();
        assertThat(jedis.hgetAll("hash")).isEqualTo(Map.of("a", "1", "b", "2"));
        assertThat(jedis.lrange("list", 0, -1)).containsExactly("a", "b");
        assertThat(jedis.smembers("set")).containsExactlyInAnyOrder("a", "b");
        assertThat(jedis.zrangeWithScores("zset", 0, -1))
                .containsExactly(new Tuple("b", Double.NEGATIVE_INFINITY), new Tuple("a", 1.5));
    }

    @Test
    void pipelineKeepsItsOrderAcrossAnError() {
        List<Response<Long>> counts = new ArrayList<>();
        try (Pipeline pipeline = jedis.pipelined()) {
            pipeline.set("counter", "0");
            Response<Long> wrongType = pipeline.lpush("counter", "a");
            while (counts.size() < 10_000) {
                counts.add(pipeline.incr("counter"));
            }
            pipeline.sync();
            assertThatThrownBy(wrongType::get)
                    .isInstanceOf(JedisDataException.class)
                    .hasMessageStartingWith("WRONGTYPE");
        }
        assertThat(counts.stream().map(Response::get).toList())
                .isEqualTo(LongStream.rangeClosed(1, 10_000).boxed().toList());
    }

    @Test
    void scanVisitsEveryKey() {
        List<String> keys =
                LongStream.range(0, 300).mapToObj(index -> "key:" + index).toList();
        keys.forEach(key -> jedis.set(key, "v"));

        Set<String> seen = new HashSet<>();
        String cursor = ScanParams.SCAN_POINTER_START;
        do {
            ScanResult<String> page = jedis.scan(cursor);
            seen.addAll(page.getResult());
            cursor = page.getCursor();
        } while (!cursor.equals(ScanParams.SCAN_POINTER_START));

        assertThat(seen).hasSameElementsAs(keys);
    }
}
