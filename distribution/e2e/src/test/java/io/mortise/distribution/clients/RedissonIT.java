package io.mortise.distribution.clients;

import static org.assertj.core.api.Assertions.assertThat;

import io.mortise.distribution.fixture.Servers;
import io.mortise.distribution.fixture.WithServers;
import io.mortise.testkit.Await;
import io.mortise.testkit.Engine;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;
import org.redisson.Redisson;
import org.redisson.api.RBucket;
import org.redisson.api.RLock;
import org.redisson.api.RMapCache;
import org.redisson.api.RRateLimiter;
import org.redisson.api.RateType;
import org.redisson.api.RedissonClient;
import org.redisson.api.map.event.EntryCreatedListener;
import org.redisson.config.Config;

@WithServers
@ParameterizedClass
@EnumSource(Engine.class)
final class RedissonIT {
    private final RedissonClient redisson;

    RedissonIT(Engine engine, Servers servers) {
        Config config = new Config();
        config.useSingleServer()
                .setAddress("redis://127.0.0.1:" + servers.mortise(engine).port())
                .setConnectionMinimumIdleSize(2)
                .setTimeout(30_000);
        redisson = Redisson.create(config);
    }

    @AfterEach
    void disconnect() {
        redisson.shutdown(0, 10, TimeUnit.SECONDS);
    }

    @Test
    void aLockUnderContentionLosesNoUpdate() {
        RBucket<Integer> counter = redisson.getBucket("counter");
        counter.set(0);
        List<CompletableFuture<Void>> rivals = Stream.generate(
                        () -> CompletableFuture.runAsync(() -> count(counter), task -> new Thread(task).start()))
                .limit(4)
                .toList();
        rivals.forEach(CompletableFuture::join);
        assertThat(counter.get()).isEqualTo(100);
    }

    @Test
    void aMapCacheAnnouncesAndExpiresItsEntries() {
        RMapCache<String, List<Integer>> cache = redisson.getMapCache("cache");
        CompletableFuture<String> created = new CompletableFuture<>();
        cache.addListener((EntryCreatedListener<String, List<Integer>>) event -> created.complete(event.getKey()));
        cache.put("lasting", List.of(0, -1), 1, TimeUnit.HOURS, 1, TimeUnit.HOURS);
        assertThat(created).succeedsWithin(Duration.ofSeconds(30)).isEqualTo("lasting");

        cache.put("brief", List.of(), 50, TimeUnit.MILLISECONDS);
        Await.until("the entry expires", Duration.ofSeconds(30), () -> cache.get("brief") == null);
        assertThat(cache.readAllKeySet()).containsExactly("lasting");
        assertThat(cache.get("lasting")).containsExactly(0, -1);
    }

    @Test
    void aRateLimiterGrantsOnlyItsPermits() {
        RRateLimiter limiter = redisson.getRateLimiter("limiter");
        limiter.trySetRate(RateType.OVERALL, 3, Duration.ofHours(1));
        assertThat(Stream.generate(limiter::tryAcquire).limit(5)).containsExactly(true, true, true, false, false);
    }

    private void count(RBucket<Integer> counter) {
        RLock lock = redisson.getLock("lock");
        for (int turn = 0; turn < 25; turn++) {
            lock.lock();
            try {
                counter.set(counter.get() + 1);
            } finally {
                lock.unlock();
            }
        }
    }
}
