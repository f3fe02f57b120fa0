package io.mortise.distribution.recipes;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import io.mortise.distribution.fixture.Servers;
import io.mortise.distribution.fixture.WithServers;
import io.mortise.testkit.Await;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import redis.clients.jedis.DefaultJedisClientConfig;
import redis.clients.jedis.RedisClient;
import redis.clients.jedis.UnifiedJedis;
import redis.clients.jedis.resps.Tuple;

@WithServers
@Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
final class RecipesIT {
    private static final int CLIENTS = 8;
    private static final Duration LONG = Duration.ofHours(1);
    private static final Duration SHORT = Duration.ofMillis(50);

    interface Lock {
        OptionalLong acquire();

        boolean extend();

        boolean release();
    }

    interface RateLimit {
        Duration request(String user);
    }

    interface Leaderboard {
        void submit(String player, long score);

        List<Tuple> top(int count);

        OptionalLong rank(String player);
    }

    interface JobQueue {
        void add(String job);

        void work(String worker, Consumer<String> handler);
    }

    interface Cache {
        Optional<String> get(String id);

        void invalidate(String id);
    }

    private interface Client {
        void act(int number) throws Exception;
    }

    private static RecipeClasses page;

    private final UnifiedJedis redis;

    RecipesIT(Servers servers) {
        redis = RedisClient.builder()
                .hostAndPort("127.0.0.1", servers.mortise().port())
                .clientConfig(
                        DefaultJedisClientConfig.builder().timeoutMillis(30_000).build())
                .build();
    }

    @BeforeAll
    static void compile(@TempDir Path folder) throws IOException {
        page = RecipeClasses.compile(folder);
    }

    @AfterAll
    static void unload() throws IOException {
        page.classes().close();
    }

    @AfterEach
    void disconnect() {
        redis.close();
    }

    @Test
    void theLockHasOneHolderAtATimeInTheOrderOfTheirNumbers() throws Exception {
        redis.set("last", "0");
        together(client -> {
            Lock lock = page.make(Lock.class, redis, "job", LONG);
            for (int turn = 0; turn < 10; turn++) {
                OptionalLong fence = lock.acquire();
                for (; fence.isEmpty(); fence = lock.acquire()) {
                    Thread.sleep(1);
                }
                long last = Long.parseLong(redis.get("last"));
                assertThat(fence).hasValue(last + 1);
                redis.set("last", Long.toString(last + 1));
                assertThat(lock.release()).isTrue();
            }
        });
        assertThat(redis.get("last")).isEqualTo("80");
    }

    @Test
    void aHolderThatOverstaysCannotTouchItsSuccessorsLock() throws Exception {
        Lock slow = page.make(Lock.class, redis, "job", SHORT);
        Lock next = page.make(Lock.class, redis, "job", LONG);
        assertThat(slow.acquire()).hasValue(1);
        Await.until("the lease ends", LONG, () -> next.acquire().isPresent());

        assertThat(slow.extend()).isFalse();
        assertThat(slow.release()).isFalse();
        assertThat(slow.acquire()).isEmpty();
        assertThat(next.extend()).isTrue();
    }

    @Test
    void theRateLimitLetsExactlySoManyThrough() throws Exception {
        RateLimit limit = page.make(RateLimit.class, redis, 50, LONG);
        List<Duration> waits = new CopyOnWriteArrayList<>();
        together(client -> IntStream.range(0, 20).forEach(request -> waits.add(limit.request("ann"))));

        assertThat(waits).filteredOn(Duration::isZero).hasSize(50);
        assertThat(limit.request("ann")).isBetween(LONG.dividedBy(2), LONG);
        assertThat(limit.request("bob")).isZero();
    }

    @Test
    void theRateLimitAllowsARequestAfterTheWaitThatItNamed() throws Exception {
        RateLimit limit = page.make(RateLimit.class, redis, 2, Duration.ofMillis(200));
        Duration wait = Duration.ZERO;
        while (wait.isZero()) {
            wait = limit.request("ann");
        }
        Await.elapsed(wait.plusMillis(2));

        assertThat(limit.request("ann")).isZero();
    }

    @Test
    void theLeaderboardKeepsBestScoresAndSharesRanks() throws Exception {
        Leaderboard board = page.make(Leaderboard.class, redis, "board");
        together(client -> IntStream.range(0, 20).forEach(game -> board.submit("ann", 100 - game - client)));
        Map.of("bob", 70, "cy", 70, "di", 5).forEach(board::submit);

        assertThat(board.top(2)).containsExactly(new Tuple("ann", 100.0), new Tuple("cy", 70.0));
        assertThat(List.of("ann", "bob", "cy", "di", "nobody"))
                .map(player -> board.rank(player).orElse(-1))
                .containsExactly(1L, 2L, 2L, 4L, -1L);
    }

    @Test
    void theQueueGivesEachJobToOneWorker() throws Exception {
        JobQueue queue = page.make(JobQueue.class, redis, "mail", LONG, 3);
        List<String> jobs = IntStream.range(0, 100).mapToObj(Integer::toString).toList();
        jobs.forEach(queue::add);
        List<String> done = new CopyOnWriteArrayList<>();
        workOff(LONG, 3, done::add);

        assertThat(done).containsExactlyInAnyOrderElementsOf(jobs);
    }

    @Test
    void theQueueLosesNoJobToWorkersThatFail() throws Exception {
        JobQueue queue = page.make(JobQueue.class, redis, "mail", SHORT, 1000);
        IntStream.range(0, 50).forEach(job -> queue.add("job " + job));
        Set<String> tried = ConcurrentHashMap.newKeySet();
        Set<String> done = ConcurrentHashMap.newKeySet();
        workOff(SHORT, 1000, job -> {
            if (tried.add(job)) {
                throw new IllegalStateException("The first attempt fails");
            }
            done.add(job);
        });

        assertThat(done).hasSize(50);
        assertThat(redis.exists("jobs:{mail}:failed")).isFalse();
    }

    @Test
    void theQueueSetsAsideAJobThatAlwaysFails() throws Exception {
        page.make(JobQueue.class, redis, "mail", SHORT, 3).add("poison");
        AtomicInteger attempts = new AtomicInteger();
        workOff(SHORT, 3, job -> {
            throw new IllegalStateException("Attempt " + attempts.incrementAndGet());
        });

        assertThat(attempts).hasValueGreaterThanOrEqualTo(3);
        assertThat(redis.xrange("jobs:{mail}:failed", "-", "+"))
                .map(entry -> entry.getFields().get("job"))
                .containsExactly("poison");
    }

    @Test
    void aHotKeyAndAMissingKeyAreLoadedOnce() throws Exception {
        List<String> loads = new CopyOnWriteArrayList<>();
        Cache cache = cacheOf(id -> {
            loads.add(id);
            Await.elapsed(SHORT);
            return id.equals("hot") ? Optional.of("-") : Optional.empty();
        });
        together(client -> {
            assertThat(cache.get("hot")).hasValue("-");
            assertThat(cache.get("missing")).isEmpty();
        });

        assertThat(loads).containsExactly("hot", "missing");
        assertThat(redis.ttl("cache:missing")).isBetween(1L, 360L);
    }

    @Test
    void keysThatAreLoadedTogetherExpireApart() throws Exception {
        Cache cache = cacheOf(Optional::of);
        IntStream.range(0, 100).forEach(id -> assertThat(cache.get("" + id)).hasValue("" + id));
        LongSummaryStatistics lifetimes = IntStream.range(0, 100)
                .mapToLong(id -> redis.ttl("cache:" + id))
                .summaryStatistics();

        assertThat(lifetimes.getMin()).isBetween(2500L, 2950L);
        assertThat(lifetimes.getMax()).isBetween(3300L, 3600L);
    }

    @Test
    void aLoadThatFailsOrIsOvertakenLeavesNothingBehind() throws Exception {
        Cache failing = cacheOf(id -> {
            throw new IllegalStateException("The database is down");
        });
        Cache overtaken = cacheOf(id -> {
            failing.invalidate(id);
            return Optional.of("stale");
        });

        assertThatIllegalStateException().isThrownBy(() -> failing.get("a"));
        assertThat(overtaken.get("b")).hasValue("stale");
        assertThat(redis.dbSize()).isZero();
    }

    private Cache cacheOf(Function<String, Optional<String>> database) throws ReflectiveOperationException {
        return page.make(Cache.class, redis, LONG, database);
    }

    private void workOff(Duration timeout, int attempts, Consumer<String> handler) throws Exception {
        together(client -> {
            JobQueue queue = page.make(JobQueue.class, redis, "mail", timeout, attempts);
            while (redis.xlen("jobs:{mail}") > 0) {
                try {
                    queue.work("worker " + client, handler);
                } catch (IllegalStateException expected) {
                    // The worker lives on, and its job is left pending.
                }
            }
        });
        assertThat(redis.xpending("jobs:{mail}", "workers").getTotal()).isZero();
    }

    private static void together(Client client) throws Exception {
        CyclicBarrier start = new CyclicBarrier(CLIENTS);
        List<Callable<Void>> tasks = IntStream.range(0, CLIENTS)
                .<Callable<Void>>mapToObj(number -> () -> {
                    start.await();
                    client.act(number);
                    return null;
                })
                .toList();
        ExecutorService threads = Executors.newFixedThreadPool(CLIENTS);
        try {
            for (Future<Void> result : threads.invokeAll(tasks)) {
                result.get();
            }
        } finally {
            threads.shutdownNow();
        }
    }
}
