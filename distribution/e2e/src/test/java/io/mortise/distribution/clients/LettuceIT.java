package io.mortise.distribution.clients;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lettuce.core.ClientOptions;
import io.lettuce.core.KeyValue;
import io.lettuce.core.RedisClient;
import io.lettuce.core.RedisFuture;
import io.lettuce.core.RedisURI;
import io.lettuce.core.ScoredValue;
import io.lettuce.core.SetArgs;
import io.lettuce.core.api.StatefulRedisConnection;
import io.lettuce.core.api.sync.RedisCommands;
import io.lettuce.core.models.command.CommandDetail;
import io.lettuce.core.models.command.CommandDetailParser;
import io.lettuce.core.protocol.ProtocolVersion;
import io.mortise.distribution.fixture.Servers;
import io.mortise.distribution.fixture.WithServers;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

@WithServers
@ParameterizedClass
@EnumSource(ProtocolVersion.class)
final class LettuceIT {
    private final ProtocolVersion protocol;
    private final RedisClient client;
    private final StatefulRedisConnection<String, String> connection;
    private final RedisCommands<String, String> commands;

    LettuceIT(ProtocolVersion protocol, Servers servers) {
        this.protocol = protocol;
        client = RedisClient.create(
                RedisURI.Builder.redis("127.0.0.1", servers.mortise().port())
                        .withDatabase(2)
                        .withClientName("shop")
                        .build());
        client.setOptions(ClientOptions.builder().protocolVersion(protocol).build());
        connection = client.connect();
        commands = connection.sync();
    }

    @AfterEach
    void disconnect() {
        client.shutdown(Duration.ZERO, Duration.ofSeconds(10));
    }

    @Test
    void handshakeSetsProtocolDatabaseAndNames() {
        assertThat(commands.clientInfo())
                .contains(protocol == ProtocolVersion.RESP3 ? " resp=3" : " resp=2")
                .contains(" db=2 ", " name=shop ", " lib-name=Lettuce");
    }

    @Test
    void readsBackEveryType() {
        commands.set("string", "gr\u00fc\u00df\r\n", SetArgs.Builder.nx().ex(100));
        commands.hset("hash", Map.of("a", "1", "b", "2"));
        commands.rpush("list", "a", "b");
        commands.sadd("set", "a", "b");
        commands.zadd("zset", 2.5e-7, "a");

        assertThat(commands.mget("string", "missing"))
                .containsExactly(KeyValue.just("string", "gr\u00fc\u00df\r\n"), KeyValue.empty("missing"));
        assertThat(commands.hgetall("hash")).isEqualTo(Map.of("a", "1", "b", "2"));
        assertThat(commands.lrange("list", 0, -1)).containsExactly("a", "b");
        assertThat(commands.smembers("set")).containsExactlyInAnyOrder("a", "b");
        assertThat(commands.zrangeWithScores("zset", 0, -1)).containsExactly(ScoredValue.just(2.5e-7, "a"));
    }

    @Test
    void pipelineKeepsItsOrderAcrossAnError() {
        commands.set("counter", "0");
        connection.setAutoFlushCommands(false);
        RedisFuture<Long> wrongType = connection.async().lpush("counter", "a");
        List<RedisFuture<Long>> counts = Stream.generate(
                        () -> connection.async().incr("counter"))
                .limit(10_000)
                .toList();
        connection.flushCommands();

        assertThatThrownBy(wrongType::get).hasMessageContaining("WRONGTYPE");
        assertThat(counts.stream()
                        .map(count -> count.toCompletableFuture().join())
                        .toList())
                .isEqualTo(LongStream.rangeClosed(1, 10_000).boxed().toList());
    }

    @Test
    void understandsTheCommandTable() {
        assertThat(CommandDetailParser.parse(commands.command()))
                .filteredOn(command -> command.getName().equals("mset"))
                .singleElement()
                .returns(-3, CommandDetail::getArity)
                .returns(2, CommandDetail::getKeyStepCount);
    }
}
