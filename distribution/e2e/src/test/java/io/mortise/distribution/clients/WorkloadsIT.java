package io.mortise.distribution.clients;

import static org.assertj.core.api.Assertions.assertThat;

import io.lettuce.core.ClientOptions;
import io.lettuce.core.RedisClient;
import io.lettuce.core.TrackingArgs;
import io.lettuce.core.protocol.ProtocolVersion;
import io.lettuce.core.support.caching.CacheAccessor;
import io.lettuce.core.support.caching.CacheFrontend;
import io.lettuce.core.support.caching.ClientSideCaching;
import io.mortise.client.RespClient;
import io.mortise.distribution.fixture.Servers;
import io.mortise.distribution.fixture.WithServers;
import io.mortise.testkit.Await;
import io.mortise.testkit.Engine;
import io.mortise.testkit.ServerProcess;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;
import redis.clients.jedis.AbstractPipeline;
import redis.clients.jedis.StreamEntryID;
import redis.clients.jedis.UnifiedJedis;
import redis.clients.jedis.params.XReadGroupParams;
import redis.clients.jedis.resps.StreamEntry;

/** What applications do with Jedis and Lettuce. */
@WithServers
@ParameterizedClass
@EnumSource(Engine.class)
final class WorkloadsIT {
    private static final int ORDERS = 300;

    private final ServerProcess server;

    WorkloadsIT(Engine engine, Servers servers) {
        server = servers.mortise(engine);
    }

    @Test
    void pooledJedisConsumersShareAPipelinedStream() {
        try (UnifiedJedis pool = redis.clients.jedis.RedisClient.create("127.0.0.1", server.port())) {
            pool.xgroupCreate("orders", "packers", new StreamEntryID(), true);
            try (AbstractPipeline pipeline = pool.pipelined()) {
                for (int order = 0; order < ORDERS; order++) {
                    pipeline.xadd("orders", StreamEntryID.NEW_ENTRY, Map.of("order", Integer.toString(order)));
                }
            }
            List<CompletableFuture<List<Integer>>> consumers = IntStream.range(0, 3)
                    .mapToObj(number -> CompletableFuture.supplyAsync(() -> consume(pool, "packer" + number)))
                    .toList();

            assertThat(consumers.stream()
                            .flatMap(consumer -> consumer.join().stream())
                            .sorted())
                    .isEqualTo(IntStream.range(0, ORDERS).boxed().toList());
            assertThat(pool.xpending("orders", "packers").getTotal()).isZero();
        }
    }

    @Test
    @SuppressWarnings("deprecation") // Applications use this cache all the same.
    void lettucesCacheForgetsWhatAScriptChanges() {
        RedisClient lettuce = RedisClient.create("redis://127.0.0.1:" + server.port());
        lettuce.setOptions(
                ClientOptions.builder().protocolVersion(ProtocolVersion.RESP3).build());
        Map<String, String> local = new ConcurrentHashMap<>();
        try (RespClient writer = server.connect();
                CacheFrontend<String, String> cache = ClientSideCaching.enable(
                        CacheAccessor.forMap(local), lettuce.connect(), TrackingArgs.Builder.enabled())) {
            writer.require("SET", "price", 1);
            assertThat(cache.get("price")).isEqualTo("1");
            assertThat(local).containsKey("price");

            writer.require("EVAL", "redis.call('incr', KEYS[1])", 1, "price");
            Await.until("the entry is dropped", Duration.ofSeconds(30), local::isEmpty);
            assertThat(cache.get("price")).isEqualTo("2");
        } finally {
            lettuce.shutdown(Duration.ZERO, Duration.ofSeconds(10));
        }
    }

    private static List<Integer> consume(UnifiedJedis pool, String name) {
        List<Integer> orders = new ArrayList<>();
        XReadGroupParams batch = XReadGroupParams.xReadGroupParams().count(10).block(50);
        Map<String, StreamEntryID> unread = Map.of("orders", StreamEntryID.XREADGROUP_UNDELIVERED_ENTRY);
        List<Map.Entry<String, List<StreamEntry>>> read;
        while ((read = pool.xreadGroup("packers", name, batch, unread)) != null) {
            for (StreamEntry entry : read.get(0).getValue()) {
                orders.add(Integer.parseInt(entry.getFields().get("order")));
                pool.xack("orders", "packers", entry.getID());
            }
        }
        return orders;
    }
}
